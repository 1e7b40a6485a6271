package ingot.status.host;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A host's turn to go out of service. The host counts against the disruption budget until it is back.
 *
 * @param install the id of the install that goes out of service; empty if there is none
 * @param held the data in the host's cluster that the drain or the wipe would destroy, and that needs a confirmation
 * @param retry the time of the retry answer that was in the repository when the host became overdue, if there was one
 */
public record Disruption(
        Purpose purpose,
        Step step,
        String install,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Target> held,
        @Nullable String retry) {
    public enum Purpose {
        ROLL,
        REINSTALL,
        TAKE_OVER,
        ERASE,
        POWER_OFF,
        /** The host leaves its cluster, and the machine keeps running. */
        LEAVE,
        REBOOT,
        RESCUE,
        FLASH;

        /** Returns whether such turns may go through the whole fleet, with each host awaited back on its old install. */
        public boolean restarts() {
            return this == REBOOT || this == FLASH;
        }

        /**
         * Returns whether the cluster loses the host's disk for good. That also happens when the host leaves the
         * cluster or moves to another machine.
         */
        public boolean wipes() {
            return this != POWER_OFF && this != RESCUE && !restarts();
        }
    }

    public enum Step {
        /** The turn has been given. ingot does nothing with it until the record has been pushed. */
        GRANTED,
        DRAINING,
        /** The host's member is being removed from etcd. From here on the host can't simply return to service. */
        LEAVING_ETCD,
        /** The machine may be stopped. */
        CLEAR,
        /** The machine has gone off for a restart, and the host has yet to come back. */
        RESTARTED,
        /** The host's time to come back is over. */
        OVERDUE,
        /** The host is back, and keeps its turn only until its firmware is known to be good. */
        BACK
    }

    public Disruption {
        requireNonNull(purpose);
        requireNonNull(step);
        requireNonNull(install);
    }

    public Disruption(Purpose purpose, Step step, String install) {
        this(purpose, step, install, List.of(), null);
    }

    public Disruption holding(List<Target> targets) {
        return new Disruption(purpose, step, install, targets, retry);
    }

    public Disruption at(Step next) {
        return new Disruption(purpose, next, install);
    }

    public Disruption overdue(@Nullable String lastRetry) {
        return new Disruption(purpose, Step.OVERDUE, install, List.of(), lastRetry);
    }

    /** Returns whether the stop has been made, so that this turn allows no other. */
    public boolean returning() {
        return step.compareTo(Step.RESTARTED) >= 0;
    }
}
