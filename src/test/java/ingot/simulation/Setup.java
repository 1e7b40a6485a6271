package ingot.simulation;

import ingot.bmc.BmcException;
import ingot.status.BiosReading;
import ingot.status.BiosReading.State;
import ingot.status.BmcFault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A server's BIOS, in which every attribute exists and begins as "old". */
final class Setup {
    final Map<String, String> current = new HashMap<>();
    final Map<String, String> pending = new HashMap<>();
    int stagings;
    int looks;

    /** It drops what is staged. */
    boolean locked;

    /** It fails every request, while its BMC works. */
    boolean broken;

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
