<scene version="3.0.0">
    <default name="integrator" value="path"/>
    <default name="depth" value="8"/>
    <integrator type="$integrator">
        <integer name="max_depth" value="$depth"/>
    </integrator>
    <sensor type="orthographic">
        <transform name="to_world">
            <scale value="2, 2, 1"/>
            <lookat origin="0.5, 2.2, 5" target="0, 0.6, 0" up="0, 1, 0"/>
        </transform>
        <film type="hdrfilm">
            <integer name="width" value="44"/>
            <integer name="height" value="33"/>
            <integer name="crop_offset_x" value="16"/>
            <integer name="crop_offset_y" value="9"/>
            <integer name="crop_width" value="18"/>
            <integer name="crop_height" value="22"/>
            <rfilter type="box"/>
        </film>
    </sensor>
    <include filename="parts/props.xml"/>
    <include filename="parts/lights.xml"/>
</scene>
