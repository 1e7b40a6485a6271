package ingot.status.host;

import static java.util.Objects.requireNonNull;

import ingot.status.Text;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Something that a confirmation names, and thereby allows ingot to harm. The components go into the confirmation's
 * digest.
 *
 * @param name a disk's most lasting name, a description of the machine, or a Kubernetes object
 * @param sizeBytes null for a machine, and for a disk whose size is not on record
 * @param found what was on the disk, why the machine needs a confirmation, or what the object would lose
 */
public record Target(Kind kind, String name, @Nullable Long sizeBytes, String found) {
    public enum Kind {
        /** A disk that is empty, or contains only what ingot wrote for this host. */
        OWN_DISK,
        /** A disk that is to be overwritten, provided that it still contains what was found. */
        DISK,
        /**
         * A disk that {@code erase: all} erases. The confirmation covers any plain data, because the host has run since
         * ingot looked.
         */
        WHOLE_DISK,
        /** A disk whose install is to be made unbootable, because the new install goes onto another disk. */
        OLD_INSTALL,
        /** A machine that may not be the one that the Host means. */
        MACHINE,
        /** A machine that is to be taken over, and that its Host names only by its BMC's address. */
        UNNAMED_MACHINE,
        /** A running machine whose {@code takeover} flag is spent, or may be spent. */
        TAKEOVER,
        /** A system that did not shut down when it was asked to. */
        FORCE_OFF,
        /** The pods of one owner, or a pod without one, whose data an eviction destroys. */
        POD_DATA,
        /** A claim whose volume lives on a Node that is to be wiped. */
        VOLUME,
        /** Another host, which ingot can no longer watch, and on which kubeadm may still be running. */
        UNWATCHED_KUBEADM,
        /** Firmware whose file is unproven on the machine's model, or that may be older than the present one. */
        FIRMWARE
    }

    public Target {
        requireNonNull(kind);
        requireNonNull(name);
        requireNonNull(found);
    }

    /** Returns whether a confirmation of this target also confirms the other. */
    public boolean covers(Target other) {
        if (!name.equals(other.name)) return false;
        return switch (other.kind) {
            // A disk that ingot has begun to erase carries ingot's own mark, whatever was on it when it was confirmed.
            case OWN_DISK -> kind == Kind.OWN_DISK || kind == Kind.DISK || kind == Kind.WHOLE_DISK;
            case WHOLE_DISK ->
                kind == Kind.WHOLE_DISK
                        ? Objects.equals(sizeBytes, other.sizeBytes)
                        : onDisk() && other.found.equals(SeenDisk.NOTHING);
            default -> equals(other);
        };
    }

    public boolean onDisk() {
        return kind == Kind.OWN_DISK || kind == Kind.DISK || kind == Kind.WHOLE_DISK || kind == Kind.OLD_INSTALL;
    }

    /** Returns whether data that ingot did not write for this host may be lost. */
    public boolean foreignData() {
        return kind == Kind.TAKEOVER
                || kind == Kind.UNNAMED_MACHINE
                || kind == Kind.VOLUME
                || kind == Kind.UNWATCHED_KUBEADM
                || (onDisk() && kind != Kind.OWN_DISK);
    }

    /** Describes the target in a sentence for the person who is asked to confirm. */
    public String describe() {
        String disk = name + (sizeBytes == null ? "" : " (" + Text.size(sizeBytes) + ")");
        return switch (kind) {
            case OWN_DISK, DISK -> "The disk %s contains %s.".formatted(disk, found);
            case WHOLE_DISK ->
                "The disk %s contained %s when last seen, and loses whatever it contains now.".formatted(disk, found);
            case OLD_INSTALL ->
                "The disk %s contains %s, which would be given up: made unbootable now, and free to be overwritten later."
                        .formatted(disk, found);
            case POD_DATA, VOLUME, UNWATCHED_KUBEADM -> "The %s %s.".formatted(name, found);
            case MACHINE, UNNAMED_MACHINE, TAKEOVER, FORCE_OFF, FIRMWARE ->
                "The machine at %s %s.".formatted(name, found);
        };
    }
}
