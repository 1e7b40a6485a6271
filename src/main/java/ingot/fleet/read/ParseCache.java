package ingot.fleet.read;

import ingot.fleet.source.SourceFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the last revision's files that contain only faultless Hosts, so that changing one file among thousands
 * costs one parse. The cache is not thread-safe.
 */
public final class ParseCache {
    private record Entry(String id, YamlFile file) {}

    private Map<String, Entry> byPath = Map.of();

    @Nullable
    YamlFile reuse(String path, SourceFile source) {
        Entry last = byPath.get(path);
        return last != null && !source.link() && last.id().equals(source.id())
                ? last.file().copy()
                : null;
    }

    /** Replaces what is remembered. The files must have been parsed, but not yet checked against each other. */
    void keep(List<YamlFile> yaml, SortedMap<String, SourceFile> files) {
        byPath = new HashMap<>();
        for (YamlFile file : yaml) {
            SourceFile source = files.get(file.path);
            if (source != null && file.onlyFaultlessHosts()) byPath.put(file.path, new Entry(source.id(), file.copy()));
        }
    }
}
