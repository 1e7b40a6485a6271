package ingot.fleet.kinds;

import static ingot.fleet.syntax.Field.optional;
import static java.util.Objects.requireNonNullElse;

import ingot.fleet.Interface;
import ingot.fleet.Mac;
import ingot.fleet.SourceLocation;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Type.ListOf;
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and checks a Host's ports, bonds and VLANs. */
final class InterfaceReader {
    private static final int DEFAULT_MTU = 1500;
    private static final List<String> MODES =
            List.of("802.3ad", "active-backup", "balance-alb", "balance-rr", "balance-tlb", "balance-xor", "broadcast");
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9._-]{0,14}");
    /** The names that the kernel reserves, or that the kernel or udev may give to a port. */
    private static final Pattern RESERVED =
            Pattern.compile("lo|all|default|eth\\d+|en[ops]\\d[a-z\\d]*|enx\\p{XDigit}{12}");

    private static final Field<Mac> MAC = optional("mac", new Text<>(Formats::mac), "Makes it the port with this MAC.");
    private static final Field<List<Mac>> MEMBERS = optional(
            "members",
            new ListOf<>(new Text<>(Formats::mac)),
            "Makes it a bond of the ports with these MACs. With bootMac among them, it gets the Host's address.");
    private static final Field<String> MODE =
            optional("mode", new Text<>(InterfaceReader::mode), "The bond's mode, such as 802.3ad or active-backup.");
    private static final Field<Integer> VLAN =
            optional("vlan", between(1, 4094), "Makes it the VLAN with this number.");
    private static final Field<String> LINK = optional(
            "link",
            new Text<>(Formats::line),
            "The port or bond that carries the VLAN; by default, the one with bootMac.");
    private static final Field<Boolean> PRIMARY = optional(
            "primary",
            new Type.Flag(),
            "Gives this VLAN the Host's address, also in an installer that boots from virtual media.");
    private static final Field<Integer> MTU =
            optional("mtu", between(576, 65535), "The MTU in bytes. A bond's holds for its members too.");
    private static final Field<List<String>> ADDRESSES = optional(
            "addresses",
            new ListOf<>(new Text<>(Formats::prefixedAddress)),
            "IPv4 addresses with prefix lengths, such as 198.51.100.10/24.");
    static final Field<Values> FIELD = optional(
                    "interfaces",
                    new Type.Named(
                            InterfaceReader::name, Struct.of(MAC, MEMBERS, MODE, VLAN, LINK, PRIMARY, MTU, ADDRESSES)),
                    "The installed system's ports, bonds and VLANs, by name. boot0 is the port with bootMac.")
            .inMetal3("networkData");

    private final SortedMap<String, Values> declared;
    private final Mac bootMac;
    private final DocumentProblems problems;
    /** The name of the boot port, or of the bond that contains it. */
    private final String primary;
    /** The interface that uses each MAC, address and VLAN. */
    private final Map<String, String> owners = new HashMap<>();

    private InterfaceReader(Values spec, Mac bootMac, DocumentProblems problems) {
        this.declared = declared(spec);
        this.bootMac = bootMac;
        this.problems = problems;
        primary = declared.entrySet().stream()
                .filter(entry -> entry.getValue().get(MEMBERS, List.of()).contains(bootMac))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(Interface.BOOT);
        owners.put("the address " + spec.get(HostFields.ADDRESS), "spec.address");
        if (primary.equals(Interface.BOOT)) owners.put("the MAC " + bootMac, "the boot port, which is named boot0");
    }

    /**
     * Returns the host's interfaces, sorted by name. A host without a profile has none, so it is not blamed for
     * defaults that it doesn't complete.
     */
    static List<Interface> read(Values spec, DocumentProblems problems) {
        Mac bootMac = spec.get(HostFields.BOOT_MAC);
        if (spec.bad(HostFields.BOOT_MAC) || !spec.given(HostFields.PROFILE) || !spec.given(FIELD)) return List.of();
        InterfaceReader reader = new InterfaceReader(spec, requireNonNullElse(bootMac, Mac.UNKNOWN), problems);
        List<Interface> all = new ArrayList<>();
        reader.declared.forEach((name, values) -> {
            try {
                all.add(reader.readInterface(name, values));
            } catch (InvalidValue e) {
                // The interface may come from the Fleet's file, but the error belongs in the file of this host.
                SourceLocation place =
                        values.place().file().equals(spec.place().file()) ? values.place() : spec.place();
                reader.problems.error(place, "spec.interfaces." + name + " " + e.why);
            }
        });
        return List.copyOf(all);
    }

    /**
     * Passes each MAC and address of the interfaces to {@code claim}, since no other host may have them. The Host's
     * {@code bootMac} and {@code address} are left out, because the caller claims those.
     */
    static void claims(Values spec, BiConsumer<Object, SourceLocation> claim) {
        Map<Object, SourceLocation> claims =
                new TreeMap<>((a, b) -> a.toString().compareTo(b.toString()));
        for (Values values : declared(spec).values()) {
            Stream.ofNullable(values.get(MAC)).forEach(mac -> claims.put(mac, values.placeOf(MAC)));
            values.get(MEMBERS, List.of()).forEach(mac -> claims.put(mac, values.placeOf(MEMBERS)));
            values.get(ADDRESSES, List.of()).forEach(each -> claims.put(bare(each), values.placeOf(ADDRESSES)));
        }
        Stream.<Object>of(spec.get(HostFields.BOOT_MAC), spec.get(HostFields.ADDRESS))
                .filter(Objects::nonNull)
                .forEach(claims::remove);
        claims.forEach(claim);
    }

    private static SortedMap<String, Values> declared(Values spec) {
        return spec.section(FIELD).all(Values.class);
    }

    private Interface readInterface(String name, Values values) {
        boolean boot = name.equals(Interface.BOOT);
        boolean bond = values.given(MEMBERS) || values.given(MODE);
        boolean vlan = values.given(VLAN) || values.given(LINK);
        long kinds = Stream.of(values.given(MAC), bond, vlan).filter(is -> is).count();
        if (boot && kinds > 0) throw new InvalidValue("is the port with bootMac; give it only mtu and addresses");
        if (boot && !primary.equals(name)) {
            throw new InvalidValue("is a member of '" + primary + "'; move its settings there, or set boot0 to null");
        }
        if (!boot && kinds != 1) {
            throw new InvalidValue("must be one of a port (mac), a bond (members and mode) and a VLAN (vlan and link)");
        }
        if (bootMac.equals(Mac.UNKNOWN) && (bond || values.given(MAC)))
            throw new InvalidValue("names ports by their MACs, one of which may be the boot port; add spec.bootMac");
        if (values.get(PRIMARY, false) && !vlan)
            throw new InvalidValue(
                    "is not a VLAN, so it can't be primary; the address goes to the port or bond with bootMac");
        Interface read = new Interface(
                name,
                boot ? bootMac : values.get(MAC),
                bond ? bond(values) : null,
                vlan ? vlan(name, values) : null,
                values.get(MTU),
                values.get(ADDRESSES, List.of()));
        if (!boot) read.ports().forEach(mac -> useOnce("the MAC " + mac, name));
        read.addresses().forEach(address -> useOnce("the address " + bare(address), name));
        return read;
    }

    private static Interface.@Nullable Bond bond(Values values) {
        if (values.bad(MEMBERS) || values.bad(MODE)) return null;
        List<Mac> members = values.get(MEMBERS, List.of());
        if (members.isEmpty()) throw new InvalidValue("has no members; list the MACs of this host's ports in it");
        if (!values.given(MODE)) throw new InvalidValue("has no mode; write one of " + String.join(", ", MODES));
        return new Interface.Bond(values.require(MODE), members);
    }

    private Interface.@Nullable Vlan vlan(String name, Values values) {
        if (values.bad(VLAN) || values.bad(LINK)) return null;
        if (!values.given(VLAN)) throw new InvalidValue("has a link and no vlan; add the VLAN's number");
        String link = values.get(LINK, primary);
        Values below = declared.getOrDefault(link, Values.none(values.place()));
        if (!link.equals(primary) && (!declared.containsKey(link) || below.given(VLAN))) {
            throw new InvalidValue("can't have the link " + Spelling.quote(link)
                    + "; name a port or a bond of this host, such as " + primary);
        }
        int most = below.get(MTU, DEFAULT_MTU);
        if (!below.bad(MTU) && values.get(MTU, most) > most) {
            throw new InvalidValue("has a larger mtu than the " + most + " of its link; raise that of '" + link + "'");
        }
        useOnce("VLAN " + values.require(VLAN) + " on " + link, name);
        boolean addressed = values.get(PRIMARY, false);
        if (addressed && !link.equals(primary))
            throw new InvalidValue("is primary, so its link must be " + primary + ", which has bootMac");
        if (addressed) useOnce("primary: true", name);
        return new Interface.Vlan(values.require(VLAN), link, addressed);
    }

    private void useOnce(String what, String name) {
        String owner = owners.putIfAbsent(what, "'" + name + "'");
        if (owner != null) throw new InvalidValue("repeats " + what + " of " + owner + "; use it once");
    }

    private static String name(String text) {
        if (RESERVED.matcher(text).matches()) {
            throw new InvalidValue("can't have the name " + Spelling.quote(text)
                    + ", which the system gives out itself; choose one like bond0 or storage");
        }
        if (NAME.matcher(text).matches()) return text;
        throw new InvalidValue("can't have the name " + Spelling.quote(text)
                + "; write a lower-case letter, then at most 14 letters, digits, '.', '_' or '-'");
    }

    private static String mode(String text) {
        if (MODES.contains(text)) return text;
        throw new InvalidValue(Spelling.cantBe(text) + "; write one of " + String.join(", ", MODES));
    }

    private static Type<Integer> between(int least, int most) {
        return new Text<>(text -> {
            int number = text.matches("[1-9][0-9]{0,4}") ? Integer.parseInt(text) : 0;
            if (number >= least && number <= most) return number;
            throw new InvalidValue(Spelling.cantBe(text) + "; write a number from " + least + " to " + most);
        });
    }

    private static String bare(String address) {
        return address.substring(0, address.indexOf('/'));
    }
}
