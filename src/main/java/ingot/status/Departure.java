package ingot.status;

import static java.util.Objects.requireNonNull;

/**
 * A host has been given its turn to go out of service. It counts against the budget until it is back.
 *
 * @param install the id of the install that goes; empty if there is none
 */
public record Departure(Purpose purpose, Step step, String install) {
    public enum Purpose {
        ROLL,
        REINSTALL,
        TAKE_OVER,
        ERASE,
        POWER_OFF,
        /** Out of its cluster, while the machine runs on. */
        LEAVE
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

    public Departure {
        requireNonNull(purpose);
        requireNonNull(step);
        requireNonNull(install);
    }

    public Departure at(Step next) {
        return new Departure(purpose, next, install);
    }
}
