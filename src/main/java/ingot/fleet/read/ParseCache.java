package ingot.fleet.read;

import ingot.fleet.source.SourceFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The last revision's files of faultless Hosts, so that one change among thousands costs one parse. For one reader. */
public final class ParseCache {
    private record Known(String id, YamlFile file) {}

    private Map<String, Known> known = Map.of();

    @Nullable
    YamlFile reuse(String path, SourceFile source) {
        Known last = known.get(path);
        return last != null && !source.link() && last.id().equals(source.id())
                ? last.file().copy()
                : null;
    }

    /** They have been parsed, and not yet checked against each other. */
    void keep(List<YamlFile> yaml, SortedMap<String, SourceFile> files) {
        known = new HashMap<>();
        for (YamlFile file : yaml) {
            SourceFile source = files.get(file.path);
            if (source != null && file.onlyFaultlessHosts()) known.put(file.path, new Known(source.id(), file.copy()));
        }
    }
}
