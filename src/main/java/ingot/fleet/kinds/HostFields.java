package ingot.fleet.kinds;

import static ingot.fleet.kinds.FieldTypes.COUNT;
import static ingot.fleet.kinds.FieldTypes.FLAG;
import static ingot.fleet.kinds.FieldTypes.HOST_NAME;
import static ingot.fleet.kinds.FieldTypes.IDENTIFIER;
import static ingot.fleet.kinds.FieldTypes.IPV4;
import static ingot.fleet.kinds.FieldTypes.LINE;
import static ingot.fleet.syntax.Field.optional;
import static ingot.fleet.syntax.Field.required;

import ingot.fleet.Architecture;
import ingot.fleet.BmcAddress;
import ingot.fleet.BootFallback;
import ingot.fleet.BootMode;
import ingot.fleet.Host;
import ingot.fleet.Mac;
import ingot.fleet.Member;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.KubeFormats;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Type.Choice;
import ingot.fleet.syntax.Type.ListOf;
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.UrlFormats;
import ingot.fleet.syntax.Values;
import java.util.List;

/**
 * The fields of a Host's {@code spec}. None is required here, since the Fleet's {@code hostDefaults} may supply it;
 * {@link HostReader} checks that the merged result is complete.
 */
public final class HostFields {
    static final Field<String> FINGERPRINT =
            optional("fingerprint", new Text<>(Formats::fingerprint), "The SHA-256 of the BMC's certificate.");
    static final Field<String> CA = optional("ca", LINE, "A PEM file of authorities, relative to this file.");
    static final Field<Boolean> INSECURE = optional("insecure", FLAG, "Accepts any certificate.");
    static final Field<Values> TLS = optional(
                    "tls",
                    Struct.of(FINGERPRINT, CA, INSECURE),
                    "Which certificate a Redfish BMC may show; by default, one that the system trusts.")
            .inMetal3("disableCertificateVerification");
    static final Field<BmcAddress> BMC_ADDRESS = optional(
            "address",
            new Text<>(UrlFormats::bmc),
            "redfish://HOST[:PORT][/SYSTEM], redfish+http://..., ipmi://HOST[:PORT], or one of Metal3's spellings.");
    static final Field<Mac> BMC_MAC = optional(
            "mac",
            new Text<>(Formats::mac),
            "With --dhcp server, the BMC with this MAC is given the IPv4 address in bmc.address.");
    static final Field<String> CREDENTIALS = optional(
                    "credentials", IDENTIFIER, "The name of a secret with username and password.")
            .inMetal3("credentialsName");
    static final Field<Values> BMC = optional(
            "bmc",
            Struct.of(
                    BMC_ADDRESS,
                    BMC_MAC,
                    CREDENTIALS,
                    TLS,
                    BmcTuningReader.CONSOLE,
                    BmcTuningReader.IPMI,
                    BmcTuningReader.CD_TARGET,
                    BmcTuningReader.LEGACY_TLS),
            "How to reach the machine's management controller.");

    static final Field<Values> ROOT_DISK = optional(
                    "rootDisk",
                    RootDiskReader.STRUCT,
                    "Hints that the disk to install on must all match. Needed where there are several.")
            .inMetal3("rootDeviceHints");

    static final Field<String> RACK = optional("rack", new Text<>(Formats::rack), "A failure domain.");
    static final Field<Mac> BOOT_MAC = optional(
                    "bootMac",
                    new Text<>(Formats::mac),
                    "The MAC of the port that boots from the network. Without it, ingot finds that port out.")
            .inMetal3("bootMACAddress");
    static final Field<BootMode> BOOT_MODE =
            optional("bootMode", Choice.of(BootMode.class), "How the firmware boots; uefi by default.");
    static final Field<Architecture> ARCHITECTURE = optional(
            "architecture", new Text<>(HostFields::architecture), "The processor: x86_64, the default, or aarch64.");
    static final Field<BootFallback> BOOT_FALLBACK = optional(
            "bootFallback",
            Choice.of(BootFallback.class),
            "How a network boot with nothing to install goes on to the disk; none by default.");
    static final Field<String> ADDRESS = optional("address", IPV4, "An IPv4 address in one of the Fleet's networks.");
    static final Field<Host.PowerWish> POWER = optional(
                    "power",
                    Choice.of(Host.PowerWish.class),
                    "The power to keep; by default on with a profile, else unmanaged.")
            .inMetal3("online");
    static final Field<String> PROFILE = optional(
                    "profile", IDENTIFIER, "The Profile to install. Without one, only power and inventory are managed.")
            .inMetal3("image");
    static final Field<String> SYSTEM_SERIAL = optional(
            "systemSerial", LINE, "The serial that the installer must see; by default, the one that the BMC reports.");
    static final Field<Boolean> TAKEOVER = optional(
            "takeover",
            FLAG,
            "Lets the first install reboot a running machine and OVERWRITE data on its only disk, or on the disk"
                    + " that rootDisk names by serial, WWN or by-id link.");
    static final Field<Boolean> DRAIN =
            optional("drain", FLAG, "Whether a member's pods are evicted before it is stopped; true by default.");
    static final Field<Integer> REINSTALL =
            optional("reinstall", COUNT, "Raising it WIPES the root disk and installs again, once.");
    static final Field<Integer> REBOOT = optional("reboot", COUNT, "Raising it restarts the host gracefully, once.");
    static final Field<Host.State> STATE = optional(
                    "state",
                    Choice.of(Host.State.class),
                    "paused is hands off, adopted was installed by other means, rescue boots a system in memory, and retired is ERASED after a confirmation.")
            .inMetal3("externallyProvisioned");
    static final Field<Host.Erase> ERASE =
            optional("erase", Choice.of(Host.Erase.class), "Which disks retiring erases; root by default.");

    static final Field<String> CLUSTER = optional("cluster", HOST_NAME, "The Cluster to join.");
    static final Field<Member.Role> ROLE =
            optional("role", Choice.of(Member.Role.class), "Its part in the cluster; worker by default.");
    static final Field<Values> LABELS = optional(
            "labels",
            new Type.MapOf(KubeFormats::key, KubeFormats::value),
            "Labels for the template's {{labels.KEY}}, and for a member's Node.");
    private static final Field<String> TAINT_KEY = required("key", new Text<>(KubeFormats::key), "The taint's key.");
    private static final Field<String> TAINT_VALUE =
            optional("value", new Text<>(KubeFormats::value), "The taint's value.");
    private static final Field<String> TAINT_EFFECT =
            required("effect", new Text<>(KubeFormats::effect), "NoSchedule, PreferNoSchedule or NoExecute.");
    static final Field<List<Member.Taint>> TAINTS = optional(
            "taints",
            new ListOf<>(new Type.Either<>(
                    new Text<>(KubeFormats::taint),
                    Struct.of(TAINT_KEY, TAINT_VALUE, TAINT_EFFECT),
                    taint -> new Member.Taint(
                            taint.require(TAINT_KEY), taint.get(TAINT_VALUE, ""), taint.require(TAINT_EFFECT)))),
            "The Node's taints, each a mapping or KEY[=VALUE]:EFFECT. A list replaces the default.");

    public static final Struct STRUCT = Struct.of(
            RACK,
            BMC,
            BOOT_MAC,
            BOOT_MODE,
            ARCHITECTURE,
            BOOT_FALLBACK,
            InstallerArgs.FIELD,
            ADDRESS,
            InterfaceReader.FIELD,
            POWER,
            PROFILE,
            TemplateVars.FIELD,
            ROOT_DISK,
            SYSTEM_SERIAL,
            TAKEOVER,
            REINSTALL,
            REBOOT,
            STATE,
            ERASE,
            DRAIN,
            HardwareSpecReader.HOST_BIOS,
            CLUSTER,
            ROLE,
            LABELS,
            TAINTS);

    private HostFields() {}

    private static Architecture architecture(String text) {
        return Architecture.named(text)
                .orElseThrow(() -> new InvalidValue(Spelling.cantBe(text) + "; write x86_64 or aarch64"));
    }
}
