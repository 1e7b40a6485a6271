package ingot.status.host;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * A host has been given its turn to go out of service. It counts against the budget until it is back.
 *
 * @param install the id of the install that goes; empty if there is none
 * @param held the data in its cluster that the drain or the wipe would destroy, and that needs a confirmation
 */
public record Disruption(
        Purpose purpose,
        Step step,
        String install,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Target> held) {
    public enum Purpose {
        ROLL,
        REINSTALL,
        TAKE_OVER,
        ERASE,
        POWER_OFF,
        /** Out of its cluster, while the machine runs on. */
        LEAVE;

        /** Whether the cluster loses the host's disk for good, as it also does when the host leaves or moves to another machine. */
        public boolean wipes() {
            return this != POWER_OFF;
        }
    }

    public enum Step {
        /** Nothing is done before this has been pushed. */
        GRANTED,
        DRAINING,
        /** Its member is being taken out of etcd, after which it can't simply carry on. */
        LEAVING_ETCD,
        /** It may be stopped. */
        CLEAR
    }

    public Disruption {
        requireNonNull(purpose);
        requireNonNull(step);
        requireNonNull(install);
    }

    public Disruption(Purpose purpose, Step step, String install) {
        this(purpose, step, install, List.of());
    }

    public Disruption holding(List<Target> targets) {
        return new Disruption(purpose, step, install, targets);
    }

    public Disruption at(Step next) {
        return new Disruption(purpose, next, install);
    }
}
