package ingot.fleet.kinds;

import static ingot.fleet.kinds.FieldTypes.COUNT;
import static ingot.fleet.kinds.FieldTypes.DURATION;
import static ingot.fleet.kinds.FieldTypes.IPV4;
import static ingot.fleet.kinds.FieldTypes.LINE;
import static ingot.fleet.syntax.Field.optional;
import static ingot.fleet.syntax.Field.required;

import ingot.fleet.Ipv4;
import ingot.fleet.Policy;
import ingot.fleet.read.Includes;
import ingot.fleet.syntax.AgeKeys;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Type.Choice;
import ingot.fleet.syntax.Type.ListOf;
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.Values;
import java.time.Duration;
import java.util.List;

/** The fields of a Fleet's {@code spec}. */
public final class FleetFields {
    private static final String PER_HOST =
            "can't be a default, because one edit could wipe every host; set it on each Host";
    static final Field<Values> HOST_DEFAULTS = optional(
            "hostDefaults",
            HostFields.STRUCT.with(
                    HostFields.TAKEOVER.refused(PER_HOST),
                    HostFields.REINSTALL.refused(PER_HOST),
                    HostFields.ERASE.refused(PER_HOST),
                    HostFields.STATE.refused(PER_HOST)),
            "Fields that every Host starts from.");

    static final Field<Ipv4.Block> CIDR =
            required("cidr", new Text<>(Formats::network), "The network, such as 192.0.2.0/24.");
    static final Field<String> GATEWAY = optional("gateway", IPV4, "Its default router.");
    static final Field<List<String>> DNS = optional("dns", new ListOf<>(IPV4), "Its name servers' IPv4 addresses.");
    static final Field<String> DOMAIN = optional("domain", new Text<>(Formats::domain), "Its DNS domain.");
    static final Field<Ipv4.Range> POOL = optional(
            "pool",
            new Text<>(Formats::range),
            "Addresses for ingot accept and for machines that are inspected, such as 192.0.2.100-192.0.2.199.");
    static final Field<List<Values>> NETWORKS = optional(
            "networks", new ListOf<>(Struct.of(CIDR, GATEWAY, DNS, DOMAIN, POOL)), "IPv4 networks that don't overlap.");

    static final Field<Duration> BMC = optional("bmc", DURATION, "For the BMC to start the host; 5m by default.");
    static final Field<Duration> NETWORK_BOOT =
            optional("networkBoot", DURATION, "For the installer to call in; 15m by default.");
    static final Field<Duration> INSTALL =
            optional("install", DURATION, "For the image to be written; 30m by default.");
    static final Field<Duration> FIRST_BOOT =
            optional("firstBoot", DURATION, "For the installed system to call in; 15m by default.");
    static final Field<Duration> JOIN = optional("join", DURATION, "For a member to join its cluster; 15m by default.");
    static final Field<Duration> CLUSTER_READY =
            optional("clusterReady", DURATION, "For a cluster to become Ready; 30m by default.");
    static final Field<Duration> SHUTDOWN =
            optional("shutdown", DURATION, "For a running system to shut down after it was asked to; 10m by default.");
    static final Field<Duration> FIRMWARE = optional(
            "firmware", DURATION, "For firmware to be written, and again for its version to show; 2h by default.");
    static final Field<Values> TIMEOUTS = optional(
            "timeouts",
            Struct.of(BMC, NETWORK_BOOT, INSTALL, FIRST_BOOT, JOIN, CLUSTER_READY, SHUTDOWN, FIRMWARE),
            "The deadline of each stage, such as 90s or 1h30m.");

    static final Field<List<String>> BOOT_PROXIES = optional(
            "bootProxies",
            new ListOf<>(IPV4),
            "Addresses of proxies or NAT gateways between the hosts and the boot service. Each stands for any host.");

    static final Field<Policy.OnFailure> ON_FAILURE = optional(
            "onFailure",
            Choice.of(Policy.OnFailure.class),
            "What to do when a host has used its tries; exclude by default.");
    static final Field<List<Values>> WINDOWS = optional(
            "maintenanceWindows",
            new ListOf<>(WindowReader.STRUCT),
            "When disruptive work may begin; by default, at any time.");
    static final Field<Integer> RETRIES = optional("retries", COUNT, "Tries after the first; 3 by default.");
    static final Field<Policy.Share> MAX_EXCLUDED = optional(
            "maxExcluded",
            new Text<>(Formats::share),
            "A number of hosts, or a percentage of those declared; 50% by default.");
    static final Field<Integer> MAX_INSTALLING =
            optional("maxInstalling", new Type.Whole(1), "Installs at a time; 100 by default.");
    static final Field<Integer> MAX_BURNING_IN =
            optional("maxBurningIn", new Type.Whole(1), "Burn-ins at a time in each rack; 4 by default.");
    static final Field<Integer> CONFIRM_ABOVE = optional(
            "confirmAbove",
            COUNT,
            "A revision that would reboot, power off or wipe more running hosts needs a confirmation; 10 by default.");
    static final Field<Duration> POWER_CHECK_EVERY =
            optional("powerCheckEvery", DURATION, "How often each BMC is asked for the power state; 60s by default.");
    static final Field<Policy.PowerDrift> POWER_DRIFT = optional(
            "powerDrift",
            Choice.of(Policy.PowerDrift.class),
            "Whether power that was changed by hand is restored, as by default, or only reported.");
    static final Field<List<String>> RECIPIENTS = optional(
            "recipients",
            new ListOf<>(new Text<>(AgeKeys::recipient)),
            "age public keys that can open each cluster's PKI, and so administer every cluster.");

    static final Field<Boolean> CHANGE_BMC_PASSWORDS = optional(
            "changeBmcPasswords",
            new Type.Flag(),
            "Whether ingot sets a Secret's password on each BMC that still has its previousPassword; false by default.");
    public static final Field<List<Includes.Item>> INCLUDE = optional(
            "include",
            new ListOf<>(new Type.Located<>(LINE, Includes.Item::new)),
            "Files and folders elsewhere in the repository, relative to this file, with shared Profiles and Secrets.");

    public static final Struct STRUCT = Struct.of(
            INCLUDE,
            HOST_DEFAULTS,
            NETWORKS,
            ON_FAILURE,
            RETRIES,
            MAX_EXCLUDED,
            MAX_INSTALLING,
            MAX_BURNING_IN,
            CONFIRM_ABOVE,
            POWER_CHECK_EVERY,
            POWER_DRIFT,
            WINDOWS,
            TIMEOUTS,
            RECIPIENTS,
            BOOT_PROXIES,
            CHANGE_BMC_PASSWORDS,
            DiscoveryReader.FIELD);

    private FleetFields() {}
}
