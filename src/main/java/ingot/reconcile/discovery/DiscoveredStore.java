package ingot.reconcile.discovery;

import ingot.fleet.BmcAddress;
import ingot.fleet.source.SourceFile;
import ingot.fleet.syntax.UrlFormats;
import ingot.reconcile.Listener;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.discovered.FoundBmc;
import ingot.status.file.DiscoveredFiles;
import ingot.status.file.RecordSignature;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the discovered machines in memory. They are not in the journal, because nothing is lost with them that can't be
 * found again: a daemon begins with those of the last status commit.
 */
final class DiscoveredStore {
    private final RecordSignature signature;
    private final Listener listener;
    private final Runnable onChange;
    private final SortedMap<String, DiscoveredMachine> machines = new TreeMap<>();
    private final Map<String, String> texts = new HashMap<>();
    /** The id of the machine that each BMC belongs to, by the BMC's endpoint. */
    private final Map<String, String> byEndpoint = new HashMap<>();

    private long version;

    DiscoveredStore(RecordSignature signature, Listener listener, Runnable onChange) {
        this.signature = signature;
        this.listener = listener;
        this.onChange = onChange;
    }

    void load(SortedMap<String, SourceFile> files) {
        DiscoveredFiles.read(files, signature).forEach(this::add);
    }

    SortedMap<String, DiscoveredMachine> machines() {
        return Collections.unmodifiableSortedMap(machines);
    }

    /** Returns the text of each machine's file, by path. */
    Map<String, String> texts() {
        return new HashMap<>(texts);
    }

    /** Returns a number that rises with every change. */
    long version() {
        return version;
    }

    @Nullable
    String idOf(BmcAddress address) {
        return byEndpoint.get(address.endpoint());
    }

    /** Returns an id that no machine has. The one that a BMC's address gives may have stayed with its last machine. */
    String freeId(String wanted) {
        String id = wanted;
        for (int copy = 2; machines.containsKey(id); copy++) id = wanted + "-" + copy;
        return id;
    }

    /** Stores the machine, or drops its record if it is null. */
    void put(String id, @Nullable DiscoveredMachine machine) {
        DiscoveredMachine old = machines.get(id);
        if (Objects.equals(old, machine)) return;
        if (old != null) endpoints(old).forEach(endpoint -> byEndpoint.remove(endpoint, id));
        machines.remove(id);
        texts.remove(DiscoveredFiles.path(id));
        if (machine != null) add(id, machine);
        boolean pending =
                machine != null && machine.bmc() != null && machine.bmc().login() == FoundBmc.Login.PENDING;
        if (machine != null
                && !pending
                && !id.startsWith(DiscoveredFiles.DECLARED)
                && (old == null || !old.message().equals(machine.message())))
            listener.notice("Discovered " + id + ": " + machine.message());
        changed();
    }

    void changed() {
        version++;
        onChange.run();
    }

    private void add(String id, DiscoveredMachine machine) {
        machines.put(id, machine);
        texts.put(DiscoveredFiles.path(id), DiscoveredFiles.render(id, machine, signature));
        endpoints(machine).forEach(endpoint -> byEndpoint.put(endpoint, id));
    }

    private static Stream<String> endpoints(DiscoveredMachine machine) {
        return Stream.ofNullable(machine.bmc())
                .flatMap(FoundBmc::addresses)
                .map(address -> UrlFormats.bmc(address).endpoint());
    }
}
