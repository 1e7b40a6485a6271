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

/** A server's BIOS, in which every attribute exists and begins as "old". */
public final class Setup {
    public final Map<String, String> current = new HashMap<>();
    public final Map<String, String> pending = new HashMap<>();
    public int stagings;
    public int looks;

    /** It drops what is staged. */
    public boolean locked;

    /** It fails every request, while its BMC works. */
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
