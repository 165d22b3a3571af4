<scene version="3.0.0">
    <!-- Mitsuba 3.9.1 crashes if it samples this light. -->
    <default name="depth" value="1"/>
    <include filename="parts/camera.xml"/>
    <shape type="ply">
        <string name="filename" value="parts/painted.ply"/>
        <transform name="to_world">
            <translate value="0.1, 0.7, 0"/>
        </transform>
        <emitter type="area">
            <texture type="mesh_attribute" name="radiance">
                <string name="name" value="vertex_tint"/>
                <float name="scale" value="2"/>
            </texture>
        </emitter>
    </shape>
</scene>
