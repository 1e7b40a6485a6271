package ingot.simulation;

import java.util.List;
import java.util.SplittableRandom;

/** The chances of things going wrong, and the dice. */
final class Faults {

    final SplittableRandom random;
    /** Before and after each side effect. */
    double crash;

    double loss;
    double late;
    /** A BMC accepts a command and does nothing. */
    double ignored;

    /** Added to each write of the journal, in milliseconds. */
    long journalDelay;

    double writeError;
    double downloadError;

    Faults(long seed) {
        random = new SplittableRandom(seed);
    }

    void stop() {
        crash = loss = late = ignored = writeError = downloadError = 0;
    }

    boolean chance(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }

    long between(long least, long most) {
        return random.nextLong(least, most + 1);
    }

    /** One way over a network. */
    long latency() {
        return chance(late) ? between(1_000, 8_000) : between(5, 150);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
