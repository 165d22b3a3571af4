<!-- A ball in the corner of a room, for Mitsuba 3. Its sampler takes the seed that the suite gives it. -->
<scene version="3.0.0">
  <default name="seed" value="0"/>
  <integrator type="path"/>
  <sensor type="perspective">
    <float name="fov" value="35"/>
    <transform name="to_world"><lookat origin="2.2, 1.5, 2.6" target="-0.2, 0.45, -0.2" up="0, 1, 0"/></transform>
    <sampler type="independent">
      <integer name="sample_count" value="32"/>
      <integer name="seed" value="$seed"/>
    </sampler>
    <film type="hdrfilm">
      <integer name="width" value="64"/>
      <integer name="height" value="64"/>
    </film>
  </sensor>

  <bsdf type="diffuse" id="white"><rgb name="reflectance" value="0.7"/></bsdf>
  <bsdf type="diffuse" id="green"><rgb name="reflectance" value="0.15, 0.45, 0.1"/></bsdf>
  <bsdf type="diffuse" id="ball"><rgb name="reflectance" value="0.6, 0.3, 0.1"/></bsdf>

  <shape type="rectangle">
    <transform name="to_world"><scale value="3"/><rotate x="1" angle="-90"/></transform>
    <ref id="white"/>
  </shape>
  <shape type="rectangle">
    <transform name="to_world"><scale value="3"/><translate z="-1"/></transform>
    <ref id="white"/>
  </shape>
  <shape type="rectangle">
    <transform name="to_world"><scale value="3"/><rotate y="1" angle="90"/><translate x="-1"/></transform>
    <ref id="green"/>
  </shape>
  <shape type="sphere">
    <point name="center" value="0, 0.5, 0"/>
    <float name="radius" value="0.5"/>
    <ref id="ball"/>
  </shape>
  <shape type="rectangle">
    <transform name="to_world"><scale value="0.5"/><rotate x="1" angle="90"/><translate value="1, 2.5, 1"/></transform>
    <emitter type="area"><rgb name="radiance" value="20"/></emitter>
  </shape>
</scene>
