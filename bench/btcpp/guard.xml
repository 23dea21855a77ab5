<!-- A guard who rests, fights or patrols, with the decisions in scripts. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <ReactiveSequence>
      <RunOnce>
        <Script code="energy := 100; alarm := 0; post := 0"/>
      </RunOnce>
      <Script code="energy -= 1; alarm = alarm > 0 ? alarm - 1 : 0"/>
      <ForceSuccess>
        <Rarely seed="{seed}" _onSuccess="alarm = 12"/>
      </ForceSuccess>
      <ReactiveFallback>
        <Sequence _failureIf="energy > 20">
          <Long seed="{seed}"/>
          <Script code="energy = 100"/>
        </Sequence>
        <Sequence _while="alarm > 0">
          <Brief seed="{seed}"/>
          <Often seed="{seed}"/>
          <Brief seed="{seed}" _post="energy -= 5"/>
        </Sequence>
        <Sequence>
          <Script code="post = post >= 3 ? 0 : post + 1"/>
          <Long seed="{seed}"/>
          <Brief seed="{seed}"/>
        </Sequence>
      </ReactiveFallback>
    </ReactiveSequence>
  </BehaviorTree>
</root>
