<scene version="3.0.0">
    <include filename="parts/camera.xml"/>
    <include filename="parts/lights.xml"/>
    <shape type="ply">
        <string name="filename" value="parts/painted.ply"/>
        <transform name="to_world">
            <translate value="-1.1, -0.4, 0"/>
        </transform>
        <bsdf type="diffuse">
            <texture type="mesh_attribute" name="reflectance">
                <string name="name" value="vertex_color"/>
                <float name="scale" value="0.00392157"/>
            </texture>
        </bsdf>
    </shape>
    <shape type="ply">
        <string name="filename" value="parts/painted.ply"/>
        <transform name="to_world">
            <translate value="0.1, -0.4, 0"/>
        </transform>
        <bsdf type="diffuse">
            <texture type="mesh_attribute" name="reflectance">
                <string name="name" value="face_color"/>
            </texture>
        </bsdf>
    </shape>
    <shape type="ply">
        <string name="filename" value="parts/painted.ply"/>
        <transform name="to_world">
            <translate value="-1.1, 0.7, 0"/>
        </transform>
        <bsdf type="diffuse">
            <texture type="mesh_attribute" name="reflectance">
                <string name="name" value="vertex_tint"/>
            </texture>
        </bsdf>
    </shape>
</scene>
