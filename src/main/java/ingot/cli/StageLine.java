package ingot.cli;

import ingot.status.HostRecord;
import ingot.status.Milestone;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/** One line of {@code watch}: how many hosts are past a stage. */
record StageLine(String title, int passed, int total, State state) {
    enum State {
        RUNNING,
        DONE,
        FAILED
    }

    private record Stage(String title, Predicate<HostRecord> concerns, Predicate<HostRecord> passed) {
        StageLine count(Collection<HostRecord> hosts) {
            int past = (int) hosts.stream().filter(passed).count();
            List<HostRecord> left = hosts.stream()
                    .filter(passed.negate().and(concerns).and(host -> !leftAsDeclared(host)))
                    .toList();
            State state = left.isEmpty()
                    ? State.DONE
                    : left.stream().anyMatch(Standings::busy) ? State.RUNNING : State.FAILED;
            return new StageLine(title, past, past + left.size(), state);
        }
    }

    /** In order. Each goes by milestones, not by the latest probe, so that no count falls. */
    private static final List<Stage> STAGES = List.of(
            new Stage("BMC connectivity", host -> true, host -> host.progress().atLeast(Milestone.BMC_REACHED)),
            new Stage("OS installation via PXE", StageLine::wantsSystem, StageLine::installed));

    /** A stage that concerns no host has no line. */
    static List<StageLine> of(Standings standings) {
        List<HostRecord> declared = standings.hosts().values().stream()
                .filter(host -> host.reason() != Reason.NOT_DECLARED)
                .toList();
        return STAGES.stream()
                .map(stage -> stage.count(declared))
                .filter(line -> line.total > 0)
                .toList();
    }

    private static boolean leftAsDeclared(HostRecord host) {
        return host.reason() != null && host.reason().kind == Reason.Kind.AS_DECLARED;
    }

    private static boolean wantsSystem(HostRecord host) {
        return host.phase() != Phase.READY
                && (host.declared() == null || host.declared().profile() != null);
    }

    /** An install that is about to be replaced does not count. */
    private static boolean installed(HostRecord host) {
        return Standings.hasSystem(host)
                && (host.phase() == Phase.READY
                        || (host.phase() == Phase.PENDING && host.reason() == Reason.CHANGING_POWER)
                        || host.reason() == Reason.POWER_DRIFT
                        || host.phase() == Phase.INVALID
                        || leftAsDeclared(host));
    }

    String counted() {
        return "➤ %s (%d/%d)".formatted(title, passed, total);
    }
}
