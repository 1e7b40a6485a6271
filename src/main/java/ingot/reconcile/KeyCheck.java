package ingot.reconcile;

import ingot.fleet.Digests;
import ingot.fleet.source.SourceFile;
import ingot.status.file.ClusterFile;
import ingot.status.file.FleetFile;
import ingot.status.file.HostFile;
import ingot.status.file.RecordSignature;
import ingot.status.file.StatusFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a daemon from taking over a status that another key signed. Such a daemon would rewrite every record as
 * unverified, and putting the right key back afterwards would not undo that.
 *
 * <p>One good signature proves the key, so files that people have edited do not stop the daemon.
 */
public final class KeyCheck {
    /** What the check needs to know about the daemon's key. */
    public interface Keeper {
        /** Returns whether the operator has declared lost the key that signed the status with this id. */
        boolean declaredLost(String statusId);

        /** Returns the words that tell the operator where the right key belongs. */
        default String place() {
            return "--key";
        }

        /**
         * Stores the key if it is new. The daemon calls this before it signs anything.
         *
         * @return why the daemon can't go on with this key, or null if it can
         */
        default @Nullable String keep() {
            return null;
        }
    }

    private static final int ID_LENGTH = 12;

    private final RecordSignature signature;
    private final Keeper keeper;

    /**
     * The id of the journal's status, if its key was declared lost. The repository may be at another epoch, and the
     * next start then needs both ids.
     */
    private @Nullable String lostInJournal;

    KeyCheck(RecordSignature signature, Keeper keeper) {
        this.signature = signature;
        this.keeper = keeper;
    }

    /** Returns why the daemon must not start with this journal, or null if it may. */
    @Nullable
    String ofJournal(Map<String, String> files) {
        String id = foreignId(List.of(files));
        if (id == null) return null;
        if (!keeper.declaredLost(id)) return refusal("its data directory", id);
        lostInJournal = id;
        return null;
    }

    /**
     * Returns why the daemon must not claim the fleet in this revision, or null if it may.
     *
     * @param ownEpoch the last epoch in which this data directory owned the fleet with this key, or 0
     */
    @Nullable
    String beforeClaim(Revision revision, long ownEpoch) {
        FleetFile.Found owner = revision.owner(signature);
        // The journal proves the key, unless another daemon has owned the fleet since.
        boolean proven = (owner != null && owner.verified())
                || (ownEpoch > 0 && (owner == null || owner.file().epoch() <= ownEpoch));
        if (!proven) {
            List<Map<String, String>> copies =
                    new ArrayList<>(List.of(texts(revision.lastWritten()), texts(revision.statusFiles())));
            // A new status branch starts from the status on the watched branch.
            if (owner == null) copies.add(texts(revision.tips().desired().files()));
            String id = foreignId(copies);
            if (id != null && !keeper.declaredLost(id))
                return refusal("the repository", lostInJournal == null ? id : lostInJournal + "," + id);
        }
        return keeper.keep();
    }

    /** Returns the id of the status if it has signatures and this key made none of them, and null otherwise. */
    private @Nullable String foreignId(List<Map<String, String>> copies) {
        String id = null;
        for (Map<String, String> copy : copies) {
            SortedMap<String, String> signed = new TreeMap<>(copy);
            signed.entrySet().removeIf(file -> !isRecord(file.getKey()) || !RecordSignature.isOn(file.getValue()));
            if (signed.values().stream().anyMatch(signature::verifies)) return null;
            if (id == null && !signed.isEmpty()) id = idOf(signed);
        }
        return id;
    }

    /**
     * Returns the id by which {@code --lost-key} names this status. A claim raises the epoch and so changes the id. An
     * id that is left in a unit file therefore allows no second claim.
     */
    private String idOf(SortedMap<String, String> signed) {
        FleetFile.Found fleet = FleetFile.read(signed.getOrDefault(FleetFile.PATH, ""), signature);
        String name = fleet == null
                ? String.join("", signed.values())
                : fleet.file().owner() + " " + fleet.file().epoch();
        return Digests.sha256(name).substring(0, ID_LENGTH);
    }

    private static boolean isRecord(String path) {
        return path.equals(FleetFile.PATH) || HostFile.nameAt(path) != null || ClusterFile.nameAt(path) != null;
    }

    private static Map<String, String> texts(SortedMap<String, SourceFile> files) {
        Map<String, String> texts = new TreeMap<>();
        StatusFiles.below(StatusFiles.FOLDER, files).forEach((path, file) -> texts.put(path, HostFile.textOf(file)));
        return texts;
    }

    private String refusal(String where, String ids) {
        return ("This daemon's key did not sign the status in %s, so the daemon stops and has changed nothing."
                        + " Put the fleet's key at %s, and start again. If that key is lost for good, start once with"
                        + " --lost-key %s: the hosts then run on, but each is RecordUnverified until you adopt or"
                        + " reinstall it.")
                .formatted(where, keeper.place(), ids);
    }
}
