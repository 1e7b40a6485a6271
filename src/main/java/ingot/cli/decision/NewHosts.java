package ingot.cli.decision;

import ingot.cli.CommandError;
import ingot.cli.repo.LocalFleet;
import ingot.decide.discovery.AddressPools;
import ingot.fleet.BmcAddress;
import ingot.fleet.Discovery;
import ingot.fleet.Ipv4;
import ingot.fleet.QuotedYaml;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.UrlFormats;
import ingot.status.Text;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.discovered.Inspection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Writes the Host documents of discovered machines, and gives each a name and an address that nothing else has. */
final class NewHosts {
    /** The flags that say what the Hosts are to be like. */
    static final class Settings {
        @Option(names = "--profile", paramLabel = "NAME", description = "The Profile to install.")
        private @Nullable String profile;

        @Option(names = "--rack", paramLabel = "RACK", description = "The rack that the machines are in.")
        private @Nullable String rack;

        @Option(
                names = "--name",
                paramLabel = "PATTERN",
                description =
                        "The hosts' names, with {n} for the next free number, {rack} and {serial} (default: node-{n}).")
        private String pattern = "node-{n}";

        @Option(
                names = "--credentials",
                paramLabel = "SECRET",
                description = "The BMCs' Secret (default: that of hostDefaults, or else that of the range).")
        private @Nullable String credentials;

        @Option(
                names = "--network",
                paramLabel = "CIDR",
                description = "The network whose pool gives the addresses, if several have one.")
        private @Nullable String network;

        @Option(
                names = "--bmc",
                paramLabel = "ADDRESS",
                description = "The BMC's address, for one machine that was found by its network boot.")
        private @Nullable String bmc;
    }

    record NewHost(String id, String name, @Nullable String address, String path, String yaml) {}

    private final Settings settings;
    private final Discovery discovery;
    private final Set<String> names = new HashSet<>();
    private final Discovery.@Nullable Pool pool;
    private final Iterator<String> addresses;
    private int number;

    NewHosts(LocalFleet fleet, Settings settings) {
        this.settings = settings;
        this.discovery = fleet.desired().discovery();
        if (discovery.frozen())
            throw CommandError.problem("The repository has errors that may hide a host's name or address, so nothing"
                    + " was changed. ingot validate lists them.");
        // A name that has a record or an exclusion would bring that to the new machine.
        names.addAll(fleet.declared());
        names.addAll(fleet.desired().exclusions().keySet());
        fleet.records().forEach((name, record) -> {
            names.add(name);
            names.addAll(record.formerNames());
        });
        if (fleet.fleet() != null) names.addAll(fleet.fleet().forgotten());
        if (settings.rack != null) parsed("--rack", settings.rack, Formats::rack);
        pool = pool();
        addresses = pool == null
                ? Collections.emptyIterator()
                : new AddressPools(fleet.desired(), fleet.records())
                        .forHosts(pool)
                        .iterator();
    }

    private Discovery.@Nullable Pool pool() {
        List<Discovery.Pool> pools = discovery.pools().stream()
                .filter(each ->
                        settings.network == null || each.network().cidr().equals(settings.network))
                .toList();
        if (pools.size() == 1) return pools.get(0);
        if (pools.isEmpty() && settings.network == null) return null;
        List<String> all =
                discovery.pools().stream().map(each -> each.network().cidr()).toList();
        throw CommandError.usage(
                all.isEmpty()
                        ? "None of the Fleet's networks has a pool."
                        : "Give --network one of the networks with a pool: " + Text.names(all) + ".");
    }

    /** Returns the Hosts in the order of their BMCs' addresses, which usually follows their places in the rack. */
    List<NewHost> of(Map<String, DiscoveredMachine> machines) {
        if (settings.bmc != null
                && (machines.size() > 1 || machines.values().stream().anyMatch(each -> each.bmc() != null)))
            throw CommandError.usage(
                    "--bmc is for one machine that was found by its network boot. Name only that one.");
        return machines.entrySet().stream()
                .sorted(Comparator.comparing(machine -> order(machine.getValue())))
                .map(machine -> host(machine.getKey(), machine.getValue()))
                .toList();
    }

    private static long order(DiscoveredMachine machine) {
        BmcAddress bmc = machine.bmcAddress();
        return bmc == null ? Long.MAX_VALUE : Ipv4.number(bmc.host()) * 65536 + bmc.port();
    }

    private NewHost host(String id, DiscoveredMachine machine) {
        BmcAddress bmc = settings.bmc != null ? parsed("--bmc", settings.bmc, UrlFormats::bmc) : machine.bmcAddress();
        if (bmc == null) throw CommandError.problem(id + " has no BMC address. " + machine.remedy(id));
        if (pool != null && !addresses.hasNext())
            throw CommandError.problem(
                    "The pool " + pool.range() + " has too few free addresses, so nothing was changed.");
        String address = pool == null ? null : addresses.next();
        String name = name(id, machine);
        String certificate = machine.bmc() == null ? null : machine.bmc().certificate();
        StringBuilder yaml = new StringBuilder("apiVersion: ingot/v1\nkind: Host\nmetadata:\n");
        field(yaml, "name", name);
        yaml.append("spec:\n");
        field(yaml, "rack", settings.rack);
        yaml.append("  bmc:\n");
        field(yaml, "  address", bmc.written());
        field(yaml, "  credentials", credentials(id, bmc));
        if (certificate != null) yaml.append("    tls:\n");
        field(yaml, "    fingerprint", certificate);
        field(yaml, "systemSerial", machine.hardware().serial());
        Inspection boot = machine.networkBoot();
        if (boot != null) {
            // An inspection is only the machine's own word, so a BMC that can list its ports is asked instead.
            if (machine.bmc() == null || bmc.protocol() == BmcAddress.Protocol.IPMI) field(yaml, "bootMac", boot.mac());
            field(yaml, "bootMode", boot.bootMode().name().toLowerCase(Locale.ROOT));
            field(yaml, "architecture", boot.architecture().toString());
        }
        field(yaml, "address", address);
        field(yaml, "profile", settings.profile);
        String folder = settings.rack == null ? "hosts/" : "hosts/" + settings.rack + "/";
        return new NewHost(id, name, address, folder + name + ".yaml", yaml.toString());
    }

    private static void field(StringBuilder yaml, String key, @Nullable String value) {
        if (value != null) yaml.append("  " + key + ": " + QuotedYaml.quote(value) + "\n");
    }

    private @Nullable String credentials(String id, BmcAddress bmc) {
        if (settings.credentials != null || discovery.hostsHaveCredentials()) return settings.credentials;
        Discovery.BmcRange range = discovery.rangeOf(bmc);
        if (range == null) throw CommandError.usage("Name the Secret of the BMC of " + id + " with --credentials.");
        return range.first().credentials();
    }

    private String name(String id, DiscoveredMachine machine) {
        String serial = machine.hardware().serial();
        String pattern = fill(id, fill(id, settings.pattern, "{rack}", settings.rack), "{serial}", serial);
        boolean numbered = pattern.contains("{n}");
        while (true) {
            String name = parsed("--name", pattern.replace("{n}", "%02d".formatted(++number)), Formats::hostName);
            if (names.add(name)) return name;
            if (!numbered) throw CommandError.problem("The name " + name + " is taken. Put {n} into --name.");
        }
    }

    private static String fill(String id, String pattern, String tag, @Nullable String value) {
        if (!pattern.contains(tag)) return pattern;
        if (value == null) throw CommandError.usage("--name has " + tag + ", and " + id + " has no value for that.");
        return pattern.replace(
                tag,
                value.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", ""));
    }

    private static <T> T parsed(String flag, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (InvalidValue e) {
            throw CommandError.usage(flag + " " + e.why + ".");
        }
    }
}
