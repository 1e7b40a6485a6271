package ingot.decide.discovery;

import ingot.decide.identity.MachineIdentity;
import ingot.fleet.BmcAddress;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Ipv4;
import ingot.fleet.Mac;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.UrlFormats;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.host.Hardware;
import ingot.status.host.HostRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The machines that discovery passes over: those that are declared, and those that still have a record. An instance
 * does not change, so any thread may use it.
 */
public final class KnownMachines {
    private final Set<String> endpoints = new HashSet<>();
    private final Set<String> declaredMacs = new HashSet<>();
    /** What the records say of the machines, under each of their MACs and each spelling of their UUIDs. */
    private final Map<String, List<Hardware>> shown = new HashMap<>();

    /** {@code resolved} has the IP addresses of the {@link #bmcNames}. */
    public KnownMachines(DesiredState desired, Map<String, HostRecord> records, Map<String, List<String>> resolved) {
        bmcs(desired, records)
                .forEach(bmc -> resolved.getOrDefault(bmc.host(), List.of(bmc.host()))
                        .forEach(address -> endpoints.add(bmc.at(address).endpoint())));
        for (Host host : desired.hosts().values()) {
            Stream.concat(
                            Stream.ofNullable(host.bootMac()),
                            host.interfaces().stream().flatMap(each -> each.ports().stream()))
                    .forEach(mac -> declaredMacs.add(mac.text()));
        }
        for (HostRecord record : records.values()) {
            Stream.ofNullable(record.bootPort()).forEach(declaredMacs::add);
            if (record.machine() != null)
                Stream.ofNullable(record.machine().bootMac()).forEach(declaredMacs::add);
            keys(record.hardware())
                    .forEach(key -> shown.computeIfAbsent(key, none -> new ArrayList<>(1))
                            .add(record.hardware()));
        }
    }

    /** Returns the DNS names among the known BMCs' addresses. */
    public static Set<String> bmcNames(DesiredState desired, Map<String, HostRecord> records) {
        return bmcs(desired, records)
                .map(BmcAddress::host)
                .filter(host -> !Ipv4.isAddress(host) && !host.contains(":"))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    static Stream<BmcAddress> bmcs(DesiredState desired, Map<String, HostRecord> records) {
        Stream<BmcAddress> recorded = records.values().stream()
                .flatMap(record -> Stream.ofNullable(record.machine()))
                .flatMap(machine -> parsed(machine.bmc()));
        return Stream.concat(
                desired.hosts().values().stream().map(host -> host.bmc().address()), recorded);
    }

    /** A record that failed its signature check may have any text for an address. */
    private static Stream<BmcAddress> parsed(String address) {
        try {
            return Stream.of(UrlFormats.bmc(address));
        } catch (InvalidValue e) {
            return Stream.empty();
        }
    }

    private static Stream<String> keys(Hardware hardware) {
        return Stream.concat(hardware.macs().stream(), MachineIdentity.spellings(hardware.uuid()).stream());
    }

    public boolean hasBmc(BmcAddress address) {
        return endpoints.contains(address.endpoint());
    }

    boolean hasPort(Mac mac, @Nullable String uuid) {
        return declaredMacs.contains(mac.text())
                || Stream.concat(Stream.of(mac.text()), MachineIdentity.spellings(uuid).stream())
                        .anyMatch(shown::containsKey);
    }

    public boolean has(DiscoveredMachine machine) {
        Hardware hardware = machine.hardware();
        BmcAddress address = machine.bmcAddress();
        if (address != null && hasBmc(address)) return true;
        if (machine.bmc() != null
                && machine.bmc().addresses().map(UrlFormats::bmc).anyMatch(this::hasBmc)) return true;
        if (!Collections.disjoint(declaredMacs, hardware.macs())) return true;
        return keys(hardware)
                .flatMap(key -> shown.getOrDefault(key, List.of()).stream())
                .anyMatch(known -> machine.bmc() == null
                        ? SameMachine.byInspection(hardware, known)
                        : SameMachine.byBmcs(hardware, known));
    }
}
