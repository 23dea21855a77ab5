// Usage: library_side FILE.xml AGENTS TICKS
// Nav2's nodes are written out here so that ROS is not needed. They and the leaves read their ports only once.
#include <behaviortree_cpp/bt_factory.h>

#include "leaves.h"

namespace {

using Status = BT::NodeStatus;
uint32_t now = 0, next_seed = 0;
uint64_t calls = 0;

template <bool (*holds)(uint32_t)> struct Test : BT::ConditionNode {
    using ConditionNode::ConditionNode;
    static BT::PortsList providedPorts() { return {BT::InputPort<int>("seed")}; }
    uint32_t seed = next_seed;

    Status tick() override {
        calls++;
        return holds(seed + now) ? Status::SUCCESS : Status::FAILURE;
    }
};

template <bool (*ends)(uint32_t)> struct Act : BT::StatefulActionNode {
    Act(const std::string &name, const BT::NodeConfig &config) : StatefulActionNode(name, config) {}
    static BT::PortsList providedPorts() { return {BT::InputPort<int>("seed")}; }
    uint32_t seed = next_seed;

    Status onStart() override { return onRunning(); }
    Status onRunning() override {
        calls++;
        return !ends(seed + now) ? Status::RUNNING : action_succeeds(seed + now) ? Status::SUCCESS : Status::FAILURE;
    }
    void onHalted() override { calls++; }
};

struct Control : BT::ControlNode {
    using ControlNode::ControlNode;
    static BT::PortsList providedPorts() { return {}; }
    size_t at = 0, count = 0;

    void halt() override {
        ControlNode::halt();
        at = count = 0;
    }
    Status end(Status result) {
        halt();
        return result;
    }
};

struct PipelineSequence : Control {
    using Control::Control;

    Status tick() override {
        setStatus(Status::RUNNING);
        for (size_t i = 0; i < childrenCount(); i++) {
            Status result = children_nodes_[i]->executeTick();
            if (result == Status::FAILURE) return end(result);
            if (result != Status::RUNNING || i < at) continue;
            at = i;
            return result;
        }
        return end(Status::SUCCESS);
    }
};

struct RecoveryNode : Control {
    using Control::Control;
    static BT::PortsList providedPorts() { return {BT::InputPort<unsigned>("number_of_retries")}; }
    unsigned retries = getInput<unsigned>("number_of_retries").value();

    Status tick() override {
        setStatus(Status::RUNNING);
        for (;; at = 1 - at) {
            Status result = children_nodes_[at]->executeTick();
            if (result == Status::RUNNING) return result;
            bool goes_on = at ? result == Status::SUCCESS : result == Status::FAILURE && count < retries;
            if (!goes_on) return end(result);
            haltChild(at);
            count += at;
        }
    }
};

struct RoundRobin : Control {
    using Control::Control;

    Status tick() override {
        setStatus(Status::RUNNING);
        for (; count < childrenCount(); count++) {
            Status result = children_nodes_[at]->executeTick();
            if (result == Status::RUNNING) return result;
            at = (at + 1) % childrenCount();
            if (result != Status::SUCCESS) continue;
            count = 0;
            resetChildren();
            return result;
        }
        return end(Status::FAILURE);
    }
};

struct RateController : BT::DecoratorNode {
    using DecoratorNode::DecoratorNode;
    static BT::PortsList providedPorts() { return {BT::InputPort<unsigned>("hz")}; }
    uint32_t period = RATE / getInput<unsigned>("hz").value(), due = 0;

    Status tick() override {
        bool entered = status() == Status::IDLE;
        setStatus(Status::RUNNING);
        if (!entered && child()->status() != Status::RUNNING && now < due) return Status::RUNNING;
        Status result = child()->executeTick();
        if (entered || result == Status::SUCCESS) due = now + period;
        return result;
    }
};

void step(void *trees) {
    now++;
    for (BT::Tree &tree : *static_cast<std::vector<BT::Tree> *>(trees)) tree.tickExactlyOnce();
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    BT::BehaviorTreeFactory factory;
    factory.registerNodeType<Test<always>>("Always");
    factory.registerNodeType<Test<often>>("Often");
    factory.registerNodeType<Test<rarely>>("Rarely");
    factory.registerNodeType<Act<brief_ends>>("Brief");
    factory.registerNodeType<Act<long_ends>>("Long");
    factory.registerNodeType<PipelineSequence>("PipelineSequence");
    factory.registerNodeType<RecoveryNode>("RecoveryNode");
    factory.registerNodeType<RoundRobin>("RoundRobin");
    factory.registerNodeType<RateController>("RateController");
    factory.registerBehaviorTreeFromFile(argv[1]);
    size_t before = bytes_held();
    std::vector<BT::Tree> trees;
    for (; next_seed < std::stoul(argv[2]); next_seed++) trees.push_back(factory.createTree("Main"));
    measure(step, &trees, std::stol(argv[3]), before, &calls);
}
