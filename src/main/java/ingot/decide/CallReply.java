package ingot.decide;

import ingot.decide.wipe.WipeRules;
import ingot.status.host.Stamp;

/** The answer to a machine's call. It is sent only once the record is durable. */
public sealed interface CallReply {
    enum Simple implements CallReply {
        WAIT,
        REBOOT,
        POWER_OFF,
        DONE,
        /** Run kubeadm, as the record's membership says. */
        RUN_KUBEADM
    }

    record Write(WipeRules.Allowed allowed, Stamp stamp) implements CallReply {}

    record Erase(WipeRules.Allowed allowed) implements CallReply {}

    record Probe(String endpoint) implements CallReply {}

    record Reset(String run) implements CallReply {}
}
