package ingot.simulation.world;

import java.util.List;
import java.util.SplittableRandom;

/** The chances of each kind of fault, and the simulation's source of random numbers. */
public final class Faults {

    public final SplittableRandom random;
    /** The chance that the daemon crashes, both before and after each side effect. */
    public double crash;

    public double loss;
    public double late;
    /** The chance that a BMC accepts a command and does nothing. */
    public double ignored;

    /** The milliseconds that are added to each write of the journal. */
    public long journalDelay;

    public double writeError;
    public double downloadError;

    Faults(long seed) {
        random = new SplittableRandom(seed);
    }

    public void stop() {
        crash = loss = late = ignored = writeError = downloadError = 0;
    }

    public boolean chance(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }

    public long between(long least, long most) {
        return random.nextLong(least, most + 1);
    }

    /** Returns the milliseconds that a message takes to cross a network, one way. */
    long latency() {
        return chance(late) ? between(1_000, 8_000) : between(5, 150);
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
