package ingot.simulation.world;

import ingot.bmc.BmcException;
import ingot.status.report.BiosReading;
import ingot.status.report.BiosReading.State;
import ingot.status.report.BmcFault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A simulated server's BIOS settings. Every attribute exists, and begins with the value "old". */
public final class Setup {
    public final Map<String, String> current = new HashMap<>();
    public final Map<String, String> pending = new HashMap<>();
    public int stagings;
    public int looks;

    /** Whether the BIOS discards staged changes at a boot. */
    public boolean locked;

    /** Whether every request for BIOS settings fails, although the BMC works otherwise. */
    public boolean broken;

    void boot() {
        if (!locked) current.putAll(pending);
        pending.clear();
    }

    CompletionStage<BiosReading> read(Map<String, String> declared, boolean stage) {
        looks++;
        if (broken) return CompletableFuture.failedFuture(new BmcException(BmcFault.Kind.BUSY, "It is busy."));
        if (stage) {
            stagings++;
            pending.putAll(declared);
        }
        List<BiosReading.Attribute> attributes = declared.entrySet().stream()
                .map(wish -> {
                    String now = current.getOrDefault(wish.getKey(), "old");
                    State state = !pending.getOrDefault(wish.getKey(), now).equals(wish.getValue())
                            ? State.DIFFERS
                            : now.equals(wish.getValue()) ? State.AS_DECLARED : State.STAGED;
                    return new BiosReading.Attribute(wish.getKey(), state, wish.getValue(), now, null);
                })
                .toList();
        return CompletableFuture.completedFuture(new BiosReading(attributes, null, stage, null));
    }
}
