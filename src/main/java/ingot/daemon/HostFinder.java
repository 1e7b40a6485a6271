package ingot.daemon;

import ingot.fleet.Host;
import ingot.fleet.Mac;
import ingot.status.host.HostRecord;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;

/** Finds the hosts that a person means by a name, a MAC or an address. */
public record HostFinder(Map<String, Host> declared, Map<String, HostRecord> records) {
    /**
     * Returns the names of the matching hosts. Declared values are tried before those on record, because a former
     * host's record may have the same ones.
     */
    public SortedSet<String> find(String wanted) {
        String text = wanted.toLowerCase(Locale.ROOT);
        if (declared.containsKey(text) || records.containsKey(text)) return new TreeSet<>(List.of(text));
        String key = Mac.parse(text).map(Mac::text).orElse(text);
        SortedSet<String> found = matching(declared, key, HostFinder::declares);
        return found.isEmpty() ? matching(records, key, HostFinder::remembers) : found;
    }

    private static <T> SortedSet<String> matching(Map<String, T> hosts, String key, BiPredicate<T, String> test) {
        SortedSet<String> names = new TreeSet<>();
        hosts.forEach((name, host) -> {
            if (test.test(host, key)) names.add(name);
        });
        return names;
    }

    private static boolean declares(Host host, String key) {
        return key.equals(host.address())
                || key.equals(host.bmc().address().host())
                || (host.bootMac() != null && key.equals(host.bootMac().text()));
    }

    private static boolean remembers(HostRecord record, String key) {
        return record.hardware().macs().contains(key)
                || (record.declared() != null && key.equals(record.declared().address()))
                || key.equals(record.bootPort())
                || (record.machine() != null && key.equals(record.machine().bootMac()));
    }
}
