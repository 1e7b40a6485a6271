package ingot.fleet.kinds;

import ingot.fleet.BmcAddress;
import ingot.fleet.Mac;
import ingot.fleet.SourceLocation;
import ingot.fleet.read.Document;
import ingot.fleet.read.YamlFile;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds hosts that share a name, a MAC, an address or a BMC. */
final class DuplicateHosts {
    private record BmcClaim(BmcAddress address, UniqueValues.Claim claim) {}

    private final UniqueValues names = new UniqueValues();
    private final UniqueValues values = new UniqueValues();
    private final List<BmcClaim> bmcs = new ArrayList<>();
    private final Set<String> ofHosts = new HashSet<>();
    private final Set<String> leasedToBmcs = new HashSet<>();
    private final Set<SourceLocation> tracedBmcs = new HashSet<>();

    void add(Document host, Values spec) {
        names.addName(host);
        Values bmc = spec.section(HostFields.BMC);
        add(spec.get(HostFields.BOOT_MAC), spec.placeOf(HostFields.BOOT_MAC), host.problems());
        add(spec.get(HostFields.ADDRESS), spec.placeOf(HostFields.ADDRESS), host.problems());
        add(bmc.get(HostFields.BMC_ADDRESS), bmc.placeOf(HostFields.BMC_ADDRESS), host.problems());
        addLease(bmc, host.problems());
        InterfaceReader.claims(spec, (value, place) -> add(value, place, host.problems()));
    }

    private void addLease(Values bmc, DocumentProblems problems) {
        Mac mac = bmc.get(HostFields.BMC_MAC);
        BmcAddress address = bmc.get(HostFields.BMC_ADDRESS);
        if (mac == null || address == null) return;
        String owner = mac + " " + address.host();
        String port = "the MAC " + mac;
        String leased = "the address " + address.host();
        leasedToBmcs.add(leased);
        values.add(port, new UniqueValues.Claim(port, bmc.placeOf(HostFields.BMC_MAC), problems, owner));
        values.add(leased, new UniqueValues.Claim(leased, bmc.placeOf(HostFields.BMC_ADDRESS), problems, owner));
    }

    void add(YamlFile.Trace trace) {
        for (Field<?> field : List.of(HostFields.BOOT_MAC, HostFields.ADDRESS, HostFields.BMC_ADDRESS)) {
            Node text = new Node.Scalar(trace.place().line(), trace.text(), true);
            Object value = field.type().read(text, field.name(), trace.place(), new DocumentProblems());
            // A bare address reads as a host's and as a BMC's, and must not clash with itself.
            if (value instanceof BmcAddress) tracedBmcs.add(trace.place());
            add(value, trace.place(), trace.problems());
        }
    }

    private void add(@Nullable Object value, SourceLocation place, DocumentProblems problems) {
        if (value instanceof BmcAddress address) {
            bmcs.add(new BmcClaim(address, new UniqueValues.Claim("the BMC " + address, place, problems)));
        } else if (value != null) {
            String what = (value instanceof Mac ? "the MAC " : "the address ") + value;
            ofHosts.add(what);
            values.add(what, new UniqueValues.Claim(what, place, problems));
        }
    }

    void report() {
        // An address without a system means the BMC's only system, so it clashes with every other address of that BMC.
        Set<String> withoutSystem = new HashSet<>();
        for (BmcClaim bmc : bmcs) {
            if (bmc.address().systemPath().isEmpty())
                withoutSystem.add(bmc.address().endpoint());
        }
        for (BmcClaim bmc : bmcs) {
            String endpoint = bmc.address().endpoint();
            String system =
                    withoutSystem.contains(endpoint) ? "" : bmc.address().systemPath();
            values.add(endpoint + system.toLowerCase(Locale.ROOT), bmc.claim());
            // A BMC on another port has another endpoint, since a host may well forward that port or serve virtual
            // BMCs.
            String what = "the address " + endpoint;
            if (ofHosts.contains(what)
                    && !leasedToBmcs.contains(what)
                    && !tracedBmcs.contains(bmc.claim().place()))
                values.add(
                        what,
                        new UniqueValues.Claim(
                                what, bmc.claim().place(), bmc.claim().problems()));
        }
        names.report("rename or remove one");
        values.report("give each host its own");
    }
}
