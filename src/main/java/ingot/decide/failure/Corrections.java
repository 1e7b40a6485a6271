package ingot.decide.failure;

import static ingot.decide.drift.InputDigests.digest;

import ingot.decide.drift.InputDigests;
import ingot.fleet.BmcSpec;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Exclusion;
import ingot.fleet.Host;
import ingot.fleet.Network;
import ingot.fleet.Profile;
import ingot.status.Reason;
import ingot.status.file.DecisionFiles;
import ingot.status.host.Excluded;
import ingot.status.host.HostRecord;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides when ingot takes back an exclusion of its own: when a field that can cause the host's fault has changed. The
 * daemon then deletes the exclusion's file, and the host is readmitted just as if a person had deleted it.
 *
 * <p>Each exclusion remembers the fields as they were at that time, so one edit gives one round of tries.
 */
public final class Corrections {
    private Corrections() {}

    /** The labels and the digests are stored, so neither may change for documents that have not. */
    private enum Field {
        BMC_ADDRESS("bmc.address"),
        BMC_MAC("bmc.mac"),
        BMC_TLS("bmc.tls"),
        BMC_CREDENTIALS("bmc.credentials"),
        BMC_CIPHER_SUITE("bmc.cipherSuite"),
        BOOT_MAC("bootMac"),
        BOOT_MODE("bootMode"),
        ARCHITECTURE("architecture"),
        ADDRESS("address"),
        INSTALLER_ARGS("installerArgs"),
        ROOT_DISK("rootDisk"),
        IMAGE("image"),
        DNS("dns"),
        KUBEADM_VERSION("kubeadm.version"),
        KUBEADM_CONFIG("kubeadm.config");

        private final String label;

        Field(String label) {
            this.label = label;
        }
    }

    /**
     * An exclusion to take back.
     *
     * @param fields the names of the fields that have changed
     */
    public record Correction(Exclusion exclusion, List<String> fields) {}

    /**
     * Returns the fields whose value alone can cause the fault. A wrong BMC address can start another machine, so it is
     * a cause wherever the host's own machine was never heard from.
     */
    private static List<Field> causes(Reason fault) {
        return switch (fault) {
            case BMC_NAME_NOT_RESOLVED,
                    BMC_CONNECTION_REFUSED,
                    BMC_SYSTEM_NOT_FOUND,
                    BMC_BUSY,
                    POWER_NEVER_CAME_ON,
                    ISO_NOT_FETCHED -> List.of(Field.BMC_ADDRESS);
            case BMC_UNREACHABLE -> List.of(Field.BMC_ADDRESS, Field.BMC_MAC);
            case BMC_TLS_UNTRUSTED -> List.of(Field.BMC_ADDRESS, Field.BMC_TLS);
            case BMC_AUTH_REFUSED, BMC_ERROR ->
                List.of(Field.BMC_ADDRESS, Field.BMC_CREDENTIALS, Field.BMC_CIPHER_SUITE);
            case NO_DHCP_REQUEST, WRONG_BOOT_MAC -> List.of(Field.BMC_ADDRESS, Field.BOOT_MAC);
            case WRONG_BOOT_MODE, ISO_NOT_BOOTED -> List.of(Field.BOOT_MODE);
            case UNSUPPORTED_FIRMWARE -> List.of(Field.ARCHITECTURE, Field.BOOT_MODE);
            case WRONG_NETWORK, LOADER_NOT_FETCHED, KERNEL_NOT_FETCHED -> List.of(Field.ADDRESS);
            case INSTALLER_NEVER_CALLED -> List.of(Field.ADDRESS, Field.INSTALLER_ARGS);
            case ISO_INSTALLER_SILENT ->
                List.of(Field.BMC_ADDRESS, Field.BOOT_MAC, Field.ADDRESS, Field.INSTALLER_ARGS);
            case WRITE_FAILED -> List.of(Field.ROOT_DISK, Field.IMAGE);
            case API_NAME_NOT_RESOLVED -> List.of(Field.DNS);
            case KUBEADM_FAILED -> List.of(Field.KUBEADM_CONFIG);
            case KUBEADM_VERSION_DIFFERS -> List.of(Field.KUBEADM_VERSION);
            // Any other fault is in the hardware or in the installed system, which new tries would not replace.
            default -> List.of();
        };
    }

    private static String digestOf(Field field, Host host, DesiredState desired) {
        BmcSpec bmc = host.bmc();
        return switch (field) {
            case BMC_ADDRESS -> digest(bmc.address().written());
            case BMC_MAC -> digest(bmc.lease() == null ? null : bmc.lease().mac());
            case BMC_TLS -> digest(trusted(bmc.tls()), bmc.tuning().legacyTls());
            case BMC_CREDENTIALS -> digest(bmc.credentials());
            case BMC_CIPHER_SUITE -> digest(bmc.tuning().cipherSuite());
            case BOOT_MAC -> digest(host.bootMac());
            case BOOT_MODE -> digest(host.bootMode());
            case ARCHITECTURE -> digest(host.architecture());
            case ADDRESS -> {
                Network network = host.network();
                yield network == null
                        ? digest(host.address())
                        : digest(host.address(), network.cidr(), network.gateway());
            }
            case INSTALLER_ARGS -> digest(host.installerArgs());
            case ROOT_DISK -> InputDigests.ofHints(host.rootDisk());
            case KUBEADM_VERSION ->
                digest(host.member() == null ? null : host.member().version());
            case IMAGE -> {
                Profile profile = desired.profileOf(host);
                yield profile == null
                        ? digest()
                        : digest(profile.image().url(), profile.image().checksum());
            }
            case DNS -> digest(host.network() == null ? null : host.network().dns());
            case KUBEADM_CONFIG -> {
                Cluster cluster = host.member() == null
                        ? null
                        : desired.clusters().get(host.member().cluster());
                yield digest(
                        cluster == null
                                ? null
                                : new TreeMap<>(cluster.controlPlane().config()));
            }
        };
    }

    private static String trusted(BmcSpec.Trust tls) {
        if (tls instanceof BmcSpec.Trust.Fingerprint pinned) return pinned.sha256();
        if (tls instanceof BmcSpec.Trust.Authority authority) return authority.pem();
        return tls instanceof BmcSpec.Trust.Insecure ? "insecure" : "";
    }

    /** Returns the digests to store with an exclusion for this fault, or null if no field can have caused it. */
    static @Nullable Map<String, String> suspects(Reason fault, DesiredState desired, String name) {
        Host host = desired.hosts().get(name);
        if (host == null) return null;
        Map<String, String> digests = new TreeMap<>();
        causes(fault).forEach(field -> digests.put(field.label, digestOf(field, host, desired)));
        return digests.isEmpty() ? null : digests;
    }

    /** Returns the correction that ends the host's exclusion, or null if the host stays excluded or is not excluded. */
    public static @Nullable Correction of(DesiredState desired, String name, HostRecord record) {
        Excluded excluded = record.excluded();
        Map<String, String> then = excluded == null ? null : excluded.fields();
        Host host = then == null ? null : desired.hosts().get(name);
        if (excluded == null || then == null || host == null || host.state() == Host.State.PAUSED) return null;
        Exclusion filed = ExclusionLookup.filed(desired, name, record.formerNames());
        if (filed == null || !isIngots(filed, excluded)) return null;
        List<String> changed = causes(excluded.reason()).stream()
                .filter(field -> then.containsKey(field.label)
                        && !digestOf(field, host, desired).equals(then.get(field.label)))
                .map(field -> field.label)
                .toList();
        return changed.isEmpty() ? null : new Correction(filed, changed);
    }

    /** Whether the document is the one that ingot wrote for this exclusion, and no person has made it their own. */
    public static boolean isIngots(Exclusion filed, Excluded excluded) {
        return excluded.byIngot()
                && filed.place().file().equals(DecisionFiles.exclusionPath(filed.host()))
                && excluded.reason().toString().equals(filed.reason())
                && excluded.evidence().equals(filed.evidence());
    }
}
