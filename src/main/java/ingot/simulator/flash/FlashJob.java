package ingot.simulator.flash;

import java.time.Instant;

/**
 * One update that a simulated BMC has accepted, which it shows as a task or a job.
 *
 * @param failure the id of the message that says why it failed, or an empty string
 */
public record FlashJob(int number, Instant started, State state, String failure) {
    public enum State {
        /** The BMC has not begun, and waits for the machine to start. */
        WAITING,
        WRITING,
        STAGED,
        APPLYING,
        DONE,
        FAILED
    }

    FlashJob at(State next) {
        return new FlashJob(number, started, next, failure);
    }

    FlashJob failing(String why) {
        return new FlashJob(number, started, State.FAILED, why);
    }
}
