package ingot.fleet.kinds;

import static ingot.fleet.syntax.Field.optional;
import static ingot.fleet.syntax.Field.required;

import ingot.fleet.Answer;
import ingot.fleet.BmcAddress;
import ingot.fleet.BootFallback;
import ingot.fleet.BootMode;
import ingot.fleet.Cluster;
import ingot.fleet.Host;
import ingot.fleet.Ipv4;
import ingot.fleet.Mac;
import ingot.fleet.Member;
import ingot.fleet.Policy;
import ingot.fleet.Profile;
import ingot.fleet.read.Includes;
import ingot.fleet.syntax.AgeKeys;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.KubeFormats;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Type.Choice;
import ingot.fleet.syntax.Type.ListOf;
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.UrlFormats;
import ingot.fleet.syntax.Values;
import java.net.URL;
import java.time.Duration;
import java.util.List;

/** The fields of every kind. Some sections keep theirs beside their checks, as {@link RootDiskReader} does. */
public final class Schema {
    public static final String API_VERSION = "ingot/v1";

    public static final Type<String> HOST_NAME = new Text<>(Formats::hostName);
    public static final Type<String> IDENTIFIER = new Text<>(Formats::identifier);
    private static final Type<String> LINE = new Text<>(Formats::line);
    public static final Type<String> PROSE = new Text<>(text -> text);
    private static final Type<String> IPV4 = new Text<>(Ipv4::address);
    private static final Type<Duration> DURATION = new Text<>(Formats::duration);
    static final Type<Boolean> FLAG = new Type.Flag();
    static final Type<Integer> COUNT = new Type.Whole(0);

    private Schema() {}

    /** The keys around a kind's spec. */
    public record Envelope(Field<String> name, Field<Values> metadata, Field<Values> spec, Struct struct) {
        public static Envelope of(Type<String> nameType, Field<Values> spec) {
            Field<String> name = required("name", nameType);
            Field<Values> metadata = required(
                    "metadata",
                    Struct.of(
                            name, optional("labels", new Type.Ignored()), optional("annotations", new Type.Ignored())));
            return new Envelope(
                    name,
                    metadata,
                    spec,
                    Struct.of(required("apiVersion", LINE), required("kind", LINE), metadata, spec));
        }
    }

    /** Nothing here is required of the document itself, since {@code hostDefaults} may supply it. */
    public static final class HostSpec {
        static final Field<String> FINGERPRINT = optional("fingerprint", new Text<>(Formats::fingerprint));
        static final Field<String> CA = optional("ca", LINE);
        static final Field<Boolean> INSECURE = optional("insecure", FLAG);
        static final Field<Values> TLS = optional("tls", Struct.of(FINGERPRINT, CA, INSECURE));
        static final Field<BmcAddress> BMC_ADDRESS = optional("address", new Text<>(UrlFormats::bmc));
        static final Field<Mac> BMC_MAC = optional("mac", new Text<>(Formats::mac));
        static final Field<String> CREDENTIALS = optional("credentials", IDENTIFIER);
        static final Field<Values> BMC = optional(
                "bmc",
                Struct.of(BMC_ADDRESS, BMC_MAC, CREDENTIALS, TLS, BmcTuningReader.IPMI, BmcTuningReader.CD_TARGET));

        static final Field<Values> ROOT_DISK = optional("rootDisk", RootDiskReader.STRUCT);

        static final Field<String> RACK = optional("rack", new Text<>(Formats::rack));
        static final Field<Mac> BOOT_MAC = optional("bootMac", new Text<>(Formats::mac));
        static final Field<BootMode> BOOT_MODE = optional("bootMode", Choice.of(BootMode.class));
        static final Field<BootFallback> BOOT_FALLBACK = optional("bootFallback", Choice.of(BootFallback.class));
        static final Field<String> ADDRESS = optional("address", IPV4);
        static final Field<Host.PowerWish> POWER = optional("power", Choice.of(Host.PowerWish.class));
        static final Field<String> PROFILE = optional("profile", IDENTIFIER);
        static final Field<String> SYSTEM_SERIAL = optional("systemSerial", LINE);
        static final Field<Boolean> TAKEOVER = optional("takeover", FLAG);
        static final Field<Boolean> DRAIN = optional("drain", FLAG);
        static final Field<Integer> REINSTALL = optional("reinstall", COUNT);
        static final Field<Host.State> STATE = optional("state", Choice.of(Host.State.class));
        static final Field<Host.Erase> ERASE = optional("erase", Choice.of(Host.Erase.class));

        static final Field<String> CLUSTER = optional("cluster", HOST_NAME);
        static final Field<Member.Role> ROLE = optional("role", Choice.of(Member.Role.class));
        static final Field<Values> LABELS = optional("labels", new Type.MapOf(KubeFormats::key, KubeFormats::value));
        private static final Field<String> TAINT_KEY = required("key", new Text<>(KubeFormats::key));
        private static final Field<String> TAINT_VALUE = optional("value", new Text<>(KubeFormats::value));
        private static final Field<String> TAINT_EFFECT = required("effect", new Text<>(KubeFormats::effect));
        static final Field<List<Member.Taint>> TAINTS = optional(
                "taints",
                new ListOf<>(new Type.Either<>(
                        new Text<>(KubeFormats::taint),
                        Struct.of(TAINT_KEY, TAINT_VALUE, TAINT_EFFECT),
                        taint -> new Member.Taint(
                                taint.sure(TAINT_KEY), taint.get(TAINT_VALUE, ""), taint.sure(TAINT_EFFECT)))));

        public static final Struct STRUCT = Struct.of(
                RACK,
                BMC,
                BOOT_MAC,
                BOOT_MODE,
                BOOT_FALLBACK,
                ADDRESS,
                InterfaceReader.FIELD,
                POWER,
                PROFILE,
                ROOT_DISK,
                SYSTEM_SERIAL,
                TAKEOVER,
                REINSTALL,
                STATE,
                ERASE,
                DRAIN,
                HardwareSpecReader.BIOS,
                CLUSTER,
                ROLE,
                LABELS,
                TAINTS);

        private HostSpec() {}
    }

    public static final class ProfileSpec {
        static final Field<String> URL = required("url", new Text<>(UrlFormats::download));
        static final Field<String> CHECKSUM = required("checksum", new Text<>(Formats::checksum));
        static final Field<Values> IMAGE = required("image", Struct.of(URL, CHECKSUM));
        static final Field<List<String>> SSH_KEYS = optional("sshKeys", new ListOf<>(new Text<>(Formats::sshKey)));
        public static final Field<String> USER_DATA = optional("userData", LINE);
        static final Field<Profile.OnChange> ON_CHANGE = optional("onChange", Choice.of(Profile.OnChange.class));
        static final Field<Integer> MAX_UNAVAILABLE = optional("maxUnavailable", new Type.Whole(1));

        public static final Struct STRUCT = Struct.of(
                IMAGE,
                SSH_KEYS,
                USER_DATA,
                HardwareSpecReader.REQUIRES,
                HardwareSpecReader.BIOS,
                ON_CHANGE,
                MAX_UNAVAILABLE,
                IgnitionFile.FIELD);

        private ProfileSpec() {}
    }

    public static final class ClusterSpec {
        public static final Field<String> VERSION = required("version", new Text<>(KubeFormats::version));
        public static final Field<String> ENDPOINT = required("endpoint", new Text<>(KubeFormats::endpoint));
        public static final Field<String> CONFIG = optional("config", LINE);
        static final Field<String> PKI = optional("pki", IDENTIFIER);
        static final Field<Values> KUBEADM = optional("kubeadm", Struct.of(VERSION, ENDPOINT, CONFIG, PKI));
        static final Field<String> KUBECONFIG = required("kubeconfig", IDENTIFIER);
        static final Field<Values> EXTERNAL = optional("external", Struct.of(KUBECONFIG));

        static final Field<String> GATE_API = required("apiVersion", new Text<>(KubeFormats::apiVersion));
        static final Field<String> GATE_KIND = required("kind", new Text<>(KubeFormats::kind));
        static final Field<String> NAMESPACE = optional("namespace", new Text<>(KubeFormats::namespace));
        static final Field<String> NAME = required("name", new Text<>(KubeFormats::objectName));
        static final Field<String> CONDITION = required("condition", LINE);
        static final Field<String> STATUS = optional("status", new Text<>(KubeFormats::conditionStatus));
        static final Field<Boolean> OPTIONAL = optional("optional", FLAG);
        static final Field<List<Values>> READY_WHEN = optional(
                "readyWhen",
                new ListOf<>(Struct.of(GATE_API, GATE_KIND, NAMESPACE, NAME, CONDITION, STATUS, OPTIONAL)));

        static final Field<List<String>> COMPONENTS = optional("components", new ListOf<>(LINE));
        static final Field<Integer> MAX_UNAVAILABLE = optional("maxUnavailable", new Type.Whole(1));

        static final Field<Cluster.OnData> EMPTY_DIR = optional("emptyDir", Choice.of(Cluster.OnData.class));
        static final Field<Cluster.OnData> BARE_PODS = optional("barePods", Choice.of(Cluster.OnData.class));
        static final Field<Cluster.OnData> LOCAL_VOLUMES = optional("localVolumes", Choice.of(Cluster.OnData.class));
        static final Field<Values> DRAIN = optional("drain", Struct.of(EMPTY_DIR, BARE_PODS, LOCAL_VOLUMES));

        public static final Struct STRUCT =
                Struct.of(KUBEADM, EXTERNAL, COMPONENTS, READY_WHEN, MAX_UNAVAILABLE, DRAIN);

        private ClusterSpec() {}
    }

    public static final class FleetSpec {
        private static final Type<Node> PER_HOST =
                new Type.Refused("can't be a default, because one edit could wipe every host; set it on each Host");
        static final Field<Values> HOST_DEFAULTS = optional(
                "hostDefaults",
                HostSpec.STRUCT.with(
                        optional(HostSpec.TAKEOVER.name(), PER_HOST),
                        optional(HostSpec.REINSTALL.name(), PER_HOST),
                        optional(HostSpec.ERASE.name(), PER_HOST),
                        optional(HostSpec.STATE.name(), PER_HOST)));

        static final Field<Ipv4.Block> CIDR = required("cidr", new Text<>(Ipv4::block));
        static final Field<String> GATEWAY = optional("gateway", IPV4);
        static final Field<List<String>> DNS = optional("dns", new ListOf<>(IPV4));
        static final Field<String> DOMAIN = optional("domain", new Text<>(Formats::domain));
        static final Field<List<Values>> NETWORKS =
                optional("networks", new ListOf<>(Struct.of(CIDR, GATEWAY, DNS, DOMAIN)));

        static final Field<Duration> BMC = optional("bmc", DURATION);
        static final Field<Duration> NETWORK_BOOT = optional("networkBoot", DURATION);
        static final Field<Duration> INSTALL = optional("install", DURATION);
        static final Field<Duration> FIRST_BOOT = optional("firstBoot", DURATION);
        static final Field<Duration> JOIN = optional("join", DURATION);
        static final Field<Duration> CLUSTER_READY = optional("clusterReady", DURATION);
        static final Field<Duration> SHUTDOWN = optional("shutdown", DURATION);
        static final Field<Values> TIMEOUTS =
                optional("timeouts", Struct.of(BMC, NETWORK_BOOT, INSTALL, FIRST_BOOT, JOIN, CLUSTER_READY, SHUTDOWN));

        static final Field<List<String>> BOOT_PROXIES = optional("bootProxies", new ListOf<>(IPV4));

        static final Field<Policy.OnFailure> ON_FAILURE = optional("onFailure", Choice.of(Policy.OnFailure.class));
        static final Field<List<Values>> WINDOWS = optional("maintenanceWindows", new ListOf<>(WindowReader.STRUCT));
        static final Field<Integer> RETRIES = optional("retries", COUNT);
        static final Field<Policy.Share> MAX_EXCLUDED = optional("maxExcluded", new Text<>(Formats::share));
        static final Field<Integer> MAX_INSTALLING = optional("maxInstalling", new Type.Whole(1));
        static final Field<Integer> CONFIRM_ABOVE = optional("confirmAbove", COUNT);
        static final Field<Duration> POWER_CHECK_EVERY = optional("powerCheckEvery", DURATION);
        static final Field<Policy.PowerDrift> POWER_DRIFT = optional("powerDrift", Choice.of(Policy.PowerDrift.class));
        static final Field<List<String>> RECIPIENTS =
                optional("recipients", new ListOf<>(new Text<>(AgeKeys::recipient)));

        public static final Field<List<Includes.Item>> INCLUDE =
                optional("include", new ListOf<>(new Type.Located<>(LINE, Includes.Item::new)));

        public static final Struct STRUCT = Struct.of(
                INCLUDE,
                HOST_DEFAULTS,
                NETWORKS,
                ON_FAILURE,
                RETRIES,
                MAX_EXCLUDED,
                MAX_INSTALLING,
                CONFIRM_ABOVE,
                POWER_CHECK_EVERY,
                POWER_DRIFT,
                WINDOWS,
                TIMEOUTS,
                RECIPIENTS,
                BOOT_PROXIES);

        private FleetSpec() {}
    }

    public static final class ExclusionSpec {
        static final Field<String> STAGE = optional("stage", PROSE);
        static final Field<String> REASON = optional("reason", PROSE);
        static final Field<String> EVIDENCE = optional("evidence", PROSE);
        static final Field<String> TIME = optional("time", PROSE);
        static final Field<Integer> FORMAT_VERSION = optional("formatVersion", new Type.Whole(1));
        public static final Struct STRUCT = Struct.of(STAGE, REASON, EVIDENCE, TIME, FORMAT_VERSION);

        private ExclusionSpec() {}
    }

    public static final class AnswerSpec {
        static final Field<Answer.Choice> ACTION = required("action", Choice.of(Answer.Choice.class));
        static final Field<String> TIME = required("time", LINE);
        public static final Struct STRUCT = Struct.of(ACTION, TIME);

        private AnswerSpec() {}
    }

    public static final class ConfirmationSpec {
        static final Field<String> DIGEST = required("digest", LINE);
        public static final Struct STRUCT = Struct.of(DIGEST, optional("note", PROSE));

        private ConfirmationSpec() {}
    }
}
