package ingot.status.host;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * A host's turn to go out of service. The host counts against the disruption budget until it is back.
 *
 * @param install the id of the install that goes out of service; empty if there is none
 * @param held the data in the host's cluster that the drain or the wipe would destroy, and that needs a confirmation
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
        /** The host leaves its cluster, and the machine keeps running. */
        LEAVE;

        /**
         * Returns whether the cluster loses the host's disk for good. That also happens when the host leaves the
         * cluster or moves to another machine.
         */
        public boolean wipes() {
            return this != POWER_OFF;
        }
    }

    public enum Step {
        /** The turn has been given. ingot does nothing with it until the record has been pushed. */
        GRANTED,
        DRAINING,
        /** The host's member is being removed from etcd. From here on the host can't simply return to service. */
        LEAVING_ETCD,
        /** The machine may be stopped. */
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
