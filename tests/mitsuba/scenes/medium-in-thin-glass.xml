<scene version="3.0.0">
    <default name="integrator" value="volpath"/>
    <default name="depth" value="-1"/>
    <include filename="parts/camera.xml"/>
    <include filename="parts/floor.xml"/>
    <include filename="parts/lights.xml"/>
    <shape type="sphere">
        <point name="center" value="0, 0.95, 0"/>
        <float name="radius" value="0.9"/>
        <bsdf type="thindielectric"/>
        <medium type="homogeneous" name="interior">
            <rgb name="sigma_t" value="0.2, 0.6, 1"/>
            <float name="albedo" value="0.5"/>
        </medium>
    </shape>
</scene>
