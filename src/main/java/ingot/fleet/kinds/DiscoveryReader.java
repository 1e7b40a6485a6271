package ingot.fleet.kinds;

import static ingot.fleet.kinds.FieldTypes.FLAG;
import static ingot.fleet.kinds.FieldTypes.IDENTIFIER;
import static ingot.fleet.syntax.Field.optional;
import static ingot.fleet.syntax.Field.required;

import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcTuning;
import ingot.fleet.Discovery;
import ingot.fleet.Ipv4;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Type.ListOf;
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.UrlFormats;
import ingot.fleet.syntax.Values;
import java.util.ArrayList;
import java.util.List;

/** Reads the Fleet's {@code discovery}. */
final class DiscoveryReader {
    /** The most addresses in all ranges together. A mistyped prefix length must not start a scan of the whole site. */
    private static final int MOST_ADDRESSES = 4096;

    private static final int LAST_PORT = 65535;

    private static final Field<Ipv4.Range> RANGE = required(
            "range", new Text<>(Formats::range), "Addresses, such as 198.51.100.0/24 or 198.51.100.10-198.51.100.49.");
    private static final Field<String> CREDENTIALS = required(
            "credentials", IDENTIFIER, "The Secret to log in with. If it has a previousPassword, that one is used.");
    private static final Field<BmcAddress> SCHEME = optional(
            "scheme", new Text<>(DiscoveryReader::scheme), "As in bmc.address, such as ipmi; redfish by default.");
    private static final Field<Integer> PORT = optional("port", new Type.Whole(1), "By default, that of the scheme.");
    private static final Field<List<Values>> BMCS = optional(
            "bmcs",
            new ListOf<>(Struct.of(RANGE, CREDENTIALS, SCHEME, PORT, HostFields.TLS)),
            "Where to look for BMCs. A range's tls is its own, and never that of hostDefaults.");
    private static final Field<Boolean> NETWORK_BOOT = optional(
            "networkBoot",
            FLAG,
            "Whether unknown machines that boot from the network are inspected; false by default.");
    static final Field<Values> FIELD =
            optional("discovery", Struct.of(BMCS, NETWORK_BOOT), "How ingot looks for machines that no Host declares.");

    private DiscoveryReader() {}

    static Discovery read(Values spec, List<Discovery.Pool> pools, BmcTlsReader tlsReader, DocumentProblems problems) {
        Values discovery = spec.section(FIELD);
        List<Discovery.BmcRange> ranges = new ArrayList<>();
        long addresses = 0;
        for (Values values : discovery.get(BMCS, List.of())) {
            Ipv4.Range range = values.get(RANGE);
            String credentials = values.get(CREDENTIALS);
            BmcSpec.Trust trust = tlsReader.of(values, problems);
            if (range == null || credentials == null) continue;
            BmcAddress like = values.get(SCHEME, scheme("redfish"));
            int port = values.get(PORT, like.port());
            if (port > LAST_PORT)
                problems.error(values.placeOf(PORT), "the port is above " + LAST_PORT + "; correct it");
            addresses += range.size();
            if (addresses > MOST_ADDRESSES)
                problems.error(
                        values.placeOf(RANGE),
                        "with this range, discovery has %d addresses, and the limit is %d; name a smaller range"
                                .formatted(addresses, MOST_ADDRESSES));
            var first = new BmcAddress(like.protocol(), Ipv4.text(range.first()), port, "", like.bootMethod());
            var next = new Discovery.BmcRange(range, new BmcSpec(first, credentials, trust, null, BmcTuning.NONE));
            // An address in two ranges would get two logins, and could be trusted by one range and not by the other.
            if (ranges.stream().anyMatch(earlier -> overlap(earlier, next)))
                problems.error(values.placeOf(RANGE), range + " overlaps an earlier range; name each address once");
            ranges.add(next);
        }
        return new Discovery(
                List.copyOf(ranges),
                discovery.get(NETWORK_BOOT, false),
                pools,
                spec.section(FleetFields.HOST_DEFAULTS).section(HostFields.BMC).given(HostFields.CREDENTIALS),
                false);
    }

    private static boolean overlap(Discovery.BmcRange one, Discovery.BmcRange other) {
        String address = Ipv4.text(Math.max(one.range().first(), other.range().first()));
        return one.range().contains(address)
                && other.range().contains(address)
                && one.at(address)
                        .address()
                        .toString()
                        .equals(other.at(address).address().toString());
    }

    /** Returns a sample address with that scheme. */
    private static BmcAddress scheme(String text) {
        try {
            return UrlFormats.bmc(text.replaceFirst("://$", "") + "://192.0.2.1");
        } catch (InvalidValue e) {
            throw new InvalidValue("is no scheme of a BMC; write redfish, redfish+http, redfish-virtualmedia or ipmi");
        }
    }
}
