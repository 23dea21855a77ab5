<root BTCPP_format="4" main_tree_to_execute="Courier">
  <BehaviorTree ID="Courier">
    <Sequence name="errand">
      <Script code="walked := 0"/>
      <ReactiveSequence>
        <!-- Tested again on every tick of the walk. -->
        <IsRested walked="{walked}"/>
        <Timeout msec="1000">
          <Walk goal="3" walked="{walked}"/>
        </Timeout>
      </ReactiveSequence>
    </Sequence>
  </BehaviorTree>
</root>
