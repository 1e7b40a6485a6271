package ingot.importer;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.BmcAddress;
import ingot.fleet.Host;
import ingot.fleet.Problem;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import ingot.importer.Remarks.Kind;
import ingot.secrets.Credentials;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns other programs' inventories into the files of a fleet. The caller reads and writes the files. */
public final class Import {
    private static final Pattern OUR_PLACE = Pattern.compile("hosts/([a-z0-9.-]+)\\.yaml:\\d+");

    /**
     * The files to write, and the remarks for the operator.
     *
     * @param files YAML text by its path in the fleet's folder. No file contains a login
     * @param logins the BMC logins, by the name of their secret
     * @param harm the errors that the new files would cause in the files that are there already
     */
    public record Result(
            Map<String, String> files,
            int hosts,
            Map<String, Credentials> logins,
            Remarks remarks,
            List<Problem> harm) {}

    private final Remarks remarks = new Remarks();
    private final DestinationFolder destination;
    private final Map<String, String> files = new LinkedHashMap<>();
    private final Map<String, Credentials> logins = new TreeMap<>();
    private final Map<ImportedImage, String> profiles = new HashMap<>();

    private Import(DestinationFolder destination) {
        this.destination = destination;
    }

    /**
     * Converts the inputs. Mistakes in them are returned as remarks, and never thrown.
     *
     * @param inputs the inventories, by the names that remarks should use for them
     * @param existing the files that the fleet's folder has already
     */
    public static Result run(
            Map<String, SourceFile> inputs, SortedMap<String, SourceFile> existing, @Nullable BmcNetwork bmcNetwork) {
        return new Import(DestinationFolder.of(existing)).convert(inputs, bmcNetwork);
    }

    private Result convert(Map<String, SourceFile> inputs, @Nullable BmcNetwork bmcNetwork) {
        List<ImportedHost> hosts = InventoryFiles.read(inputs, remarks);
        if (hosts.isEmpty() && remarks.complete())
            inputs.keySet().forEach(file -> remarks.add(Kind.LEFT_OUT, file, "no host was found"));
        Map<String, Subnet> subnets = subnets(hosts);
        hosts.forEach(host -> dropNeedlessBmcMac(host, bmcNetwork));
        if (bmcNetwork != null && bmcNetwork.assign(hosts, destination))
            subnets.putIfAbsent(bmcNetwork.subnet.cidr(), bmcNetwork.subnet);
        declare(subnets);
        for (ImportedHost host : hosts) {
            if (host.image != null) host.spec.put("profile", profile(host.image));
        }
        for (ImportedHost host : hosts) {
            bmc(host);
            shieldFromDefaults(host);
            if (host.image == null && !host.has("state")) {
                // The host may end up in a fleet whose default profile the import can't see.
                if (destination.fleet() == null) host.spec.put("profile", DocumentWriter.Unset.NULL);
                host.note(
                        "the host has no profile, so nothing is installed; give it one, or state: adopted if it is in use");
            }
            PauseRules.apply(host);
            files.put("hosts/" + host.name + ".yaml", DocumentWriter.host(host));
            host.remarks.forEach(remark -> remarks.add(remark.kind(), host.name, remark.text()));
        }
        return new Result(files, hosts.size(), logins, remarks, validate());
    }

    /**
     * Takes the MAC from a BMC that has an address outside {@code --bmc-network}. A {@code bmc.mac} makes ingot's DHCP
     * server hand that address out, which the operator has not asked for.
     */
    private static void dropNeedlessBmcMac(ImportedHost host, @Nullable BmcNetwork bmcNetwork) {
        if (!(host.spec.get("bmc.address") instanceof BmcAddress address)) return;
        if ((bmcNetwork == null || !bmcNetwork.contains(address)) && host.spec.remove("bmc.mac") != null)
            host.unused(
                    "the BMC's MAC, since the BMC has an address; remove that column, or name the address's network in --bmc-network if ingot's DHCP is to hand it out");
    }

    private static Map<String, Subnet> subnets(List<ImportedHost> hosts) {
        Map<String, Subnet> subnets = new TreeMap<>();
        for (ImportedHost host : hosts) {
            Subnet own = host.subnet;
            if (own != null && !subnets.computeIfAbsent(own.cidr(), cidr -> own).equals(own))
                host.unmet.add("the gateway and name servers, which differ from an earlier host's in " + own.cidr());
        }
        return subnets;
    }

    private void declare(Map<String, Subnet> subnets) {
        destination.networks().forEach(network -> subnets.remove(network.text("cidr")));
        if (subnets.isEmpty()) return;
        YamlWalker fleet = destination.fleet();
        if (fleet == null) {
            files.put("fleet.yaml", DocumentWriter.fleet(subnets.values()));
            remarks.add(
                    Kind.NOTE,
                    "Fleet",
                    "a repository has at most one Fleet; if yours has one elsewhere, move these networks there");
        } else {
            for (Subnet subnet : subnets.values())
                remarks.add(
                        Kind.MISSING,
                        fleet.place().file(),
                        "add " + DocumentWriter.network(subnet) + " to spec.networks");
        }
    }

    private String profile(ImportedImage image) {
        String known = profiles.get(image);
        if (known != null) return known;
        String name = image.name();
        for (int n = 2; profiles.containsValue(name); n++) name = image.name() + "-" + n;
        profiles.put(image, name);
        files.put("profiles/" + name + ".yaml", DocumentWriter.profile(name, image));
        String subject = "Profile " + name;
        if (image.checksum() == null)
            remarks.add(
                    Kind.MISSING,
                    subject,
                    "image.checksum is missing, or is MD5 or a plain HTTP URL; add a SHA-256 or SHA-512 digest, or the URL of a file with one");
        remarks.add(Kind.NOTE, subject, "add sshKeys or userData, or nobody can log in after an install");
        return name;
    }

    private void bmc(ImportedHost host) {
        if (!(host.spec.get("bmc.address") instanceof BmcAddress address)) {
            host.missing(
                    "bmc.address",
                    host.has("bmc.mac")
                            ? "is missing, since only the BMC's MAC is known; import again with --bmc-network CIDR"
                            : "is missing; add it, like redfish://192.0.2.11 or ipmi://192.0.2.11");
        } else if (address.protocol() == BmcAddress.Protocol.REDFISH && !host.has("bmc.tls.insecure")) {
            host.note("the BMC's certificate must be one that the system trusts, or be named in bmc.tls");
        }
        String secret = (String) host.spec.computeIfAbsent("bmc.credentials", unused -> "bmc");
        Credentials login = host.login;
        if (login == null) {
            host.note(
                    "no login came with the host; put the files username and password in the folder that bmc.credentials names, under the daemon's --secrets-dir");
            return;
        }
        String name = secret;
        for (int n = 2; !logins.computeIfAbsent(name, unused -> login).equals(login); n++) name = secret + "-" + n;
        host.spec.put("bmc.credentials", name);
    }

    /** Overrides defaults that were written for other hosts, and that could install this one or switch it off. */
    private void shieldFromDefaults(ImportedHost host) {
        for (String field : List.of("profile", "cluster", "power")) {
            if (!destination.hasDefault(field) || host.has(field)) continue;
            host.spec.put(field, field.equals("power") ? Host.PowerWish.UNMANAGED : DocumentWriter.Unset.NULL);
            host.note("the host overrides the Fleet's default " + field + "; remove that line to use the default");
        }
    }

    /**
     * Reads the new files as {@code ingot validate} will, which finds clashes between hosts, and adds their errors to
     * the remarks. Returns the new errors in the files that were there before.
     */
    private List<Problem> validate() {
        SortedMap<String, SourceFile> all = new TreeMap<>(destination.files());
        files.forEach((path, text) -> all.put(path, SourceFiles.of(text.getBytes(UTF_8))));
        Set<Problem> before = Set.copyOf(destination.state().problems());
        List<Problem> harm = new ArrayList<>();
        for (Problem problem : FleetReader.read(all).problems()) {
            if (problem.warning()) continue;
            if (!files.containsKey(problem.file())) {
                if (!before.contains(problem)) harm.add(problem);
            } else if (!problem.message().matches("spec\\.\\S+ is missing.*")) {
                // Missing fields are left out, because a remark has already named each with its cause.
                remarks.add(Kind.MISSING, byName(problem.file() + ":" + problem.line()), byName(problem.message()));
            }
        }
        return harm;
    }

    private static String byName(String text) {
        return OUR_PLACE
                .matcher(text.replace(" used at hosts/", " used by hosts/"))
                .replaceAll("$1");
    }
}
