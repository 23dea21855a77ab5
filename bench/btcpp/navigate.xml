<!-- The shape of Nav2's default tree, which replans once a second and recovers from failures. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <RecoveryNode number_of_retries="6">
      <PipelineSequence>
        <Always seed="{seed}"/>
        <Always seed="{seed}"/>
        <Always seed="{seed}"/>
        <Always seed="{seed}"/>
        <Always seed="{seed}"/>
        <RateController hz="1">
          <RecoveryNode number_of_retries="1">
            <Fallback>
              <ReactiveSequence>
                <Inverter>
                  <Rarely seed="{seed}"/>
                </Inverter>
                <Rarely seed="{seed}"/>
                <Always seed="{seed}"/>
                <Often seed="{seed}"/>
              </ReactiveSequence>
              <Brief seed="{seed}"/>
            </Fallback>
            <Sequence>
              <Often seed="{seed}"/>
              <Brief seed="{seed}"/>
            </Sequence>
          </RecoveryNode>
        </RateController>
        <RecoveryNode number_of_retries="1">
          <Long seed="{seed}"/>
          <Sequence>
            <Often seed="{seed}"/>
            <Brief seed="{seed}"/>
          </Sequence>
        </RecoveryNode>
      </PipelineSequence>
      <Sequence>
        <Fallback>
          <Often seed="{seed}"/>
          <Often seed="{seed}"/>
        </Fallback>
        <ReactiveFallback>
          <Rarely seed="{seed}"/>
          <RoundRobin>
            <Sequence>
              <Brief seed="{seed}"/>
              <Brief seed="{seed}"/>
            </Sequence>
            <Long seed="{seed}"/>
            <Long seed="{seed}"/>
            <Long seed="{seed}"/>
          </RoundRobin>
        </ReactiveFallback>
      </Sequence>
    </RecoveryNode>
  </BehaviorTree>
</root>
