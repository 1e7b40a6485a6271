package ingot.decide.confirm;

import ingot.decide.drift.InputDigests;
import ingot.fleet.Digests;
import ingot.status.file.FleetFile;
import java.util.Collection;
import java.util.Set;

/**
 * Makes the digests that people confirm. A digest covers one step and its targets, so it stays the same when other
 * steps are held or confirmed.
 */
final class ConfirmationDigests {
    private final String id;
    private final Set<String> spent;

    ConfirmationDigests(FleetFile.Confirmations state) {
        this.id = state.id();
        this.spent = Set.copyOf(state.seen());
    }

    String of(HeldStep step) {
        return unspent(String.join(
                "\n",
                id,
                step.host().name(),
                step.wanted().digest(),
                InputDigests.ofHints(step.host().rootDisk()),
                String.valueOf(step.record().reinstall()),
                step.record().installId(),
                step.targets().toString()));
    }

    /** Returns the digest that confirms several steps at once. */
    String ofAll(Collection<String> steps) {
        return steps.size() == 1 ? steps.iterator().next() : unspent(id + "\n" + String.join("\n", steps));
    }

    /**
     * Hashes the text. A confirmation works only once, so a step that is held again gets the next digest in a chain.
     */
    private String unspent(String text) {
        String digest = "sha256:" + Digests.sha256(text);
        while (spent.contains(digest)) digest = "sha256:" + Digests.sha256(digest);
        return digest;
    }
}
