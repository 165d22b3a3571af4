<scene version="3.0.0">
    <bsdf type="twosided" id="subject">
        <bsdf type="conductor">
            <rgb name="eta" value="-0.05, 4, 4.5"/>
            <rgb name="k" value="-0.03, 0.1, 1.3"/>
        </bsdf>
    </bsdf>
    <include filename="parts/stage.xml"/>
</scene>
