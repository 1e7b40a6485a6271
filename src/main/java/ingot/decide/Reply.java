package ingot.decide;

import ingot.status.Stamp;

/** The answer to a machine's call. It is sent only once the record is durable. */
public sealed interface Reply {
    enum Simple implements Reply {
        WAIT,
        REBOOT,
        POWER_OFF,
        DONE,
        /** Run kubeadm, as the record's membership says. */
        RUN_KUBEADM
    }

    record Write(WipeRules.Allowed allowed, Stamp stamp) implements Reply {}

    record Erase(WipeRules.Allowed allowed) implements Reply {}

    record Probe(String endpoint) implements Reply {}

    record Reset(String run) implements Reply {}
}
