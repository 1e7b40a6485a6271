package ingot.fleet.read;

import ingot.fleet.Problem;
import ingot.fleet.SourceLocation;
import ingot.fleet.kinds.FleetFields;
import ingot.fleet.kinds.ProfileFields;
import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.RevisionFiles;
import ingot.fleet.source.SourceFile;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads the files that a Fleet's {@code include} names. No other class reads outside the fleet's folder. */
public final class Includes {
    static final int MAX = 100;

    /** One path in {@code include}, as it was typed. */
    public record Item(String name, SourceLocation place) {}

    final SortedMap<String, SourceFile> files = new TreeMap<>();

    final List<YamlFile> yaml = new ArrayList<>();

    private final OutsideFiles around;
    private final Set<String> included = new TreeSet<>();
    private final Set<String> named = new TreeSet<>();
    private @Nullable Problem failure;

    /** Parses those of the fleet's own files that may have an {@code include}, and reads what they include. */
    Includes(List<YamlFile> own, OutsideFiles around) {
        this.around = around;
        for (YamlFile file : own) {
            if (!mayHaveInclude(file)) continue;
            file.parse();
            for (Document document : file.documents) {
                if (document.kind() == Kind.FLEET) read(document, file);
            }
        }
        yaml.addAll(FleetReader.open(files));
        for (YamlFile file : yaml) {
            if (!file.mentionsIngot()) continue;
            file.parse();
            keepProfiles(file);
            file.documents.forEach(this::bringTemplates);
        }
    }

    /** Returns whether {@link #reach} needs this file of the fleet's folder. */
    public static boolean dependOn(String path, SourceFile file) {
        return FleetReader.isYaml(path) && mayHaveInclude(YamlFile.open(path, file));
    }

    /**
     * Returns the files and folders outside the fleet's folder that the desired state depends on, even missing ones.
     */
    public static Set<String> reach(SortedMap<String, SourceFile> files, OutsideFiles around) {
        Includes includes = new Includes(FleetReader.open(files), around);
        Set<String> paths = new TreeSet<>(includes.included);
        paths.addAll(includes.named);
        return paths;
    }

    boolean covers(String path) {
        return included.stream().anyMatch(each -> OutsideFiles.within(path, each));
    }

    /** Returns the first error that may have kept an included Profile from being read, or null if there is none. */
    @Nullable
    Problem failure() {
        return failure;
    }

    private static boolean mayHaveInclude(YamlFile file) {
        return file.mentionsIngot() && file.content().contains(FleetFields.INCLUDE.name());
    }

    private void read(Document fleet, YamlFile file) {
        if (fleet.spec() == null || fleet.spec().bad(FleetFields.INCLUDE)) failed(fleet.problems());
        List<Item> items = fleet.specOrNone().get(FleetFields.INCLUDE, List.of());
        if (items.size() > MAX) {
            fleet.problems()
                    .error(items.get(MAX).place(), "spec.include has more than " + MAX + " paths; name their folder");
            failed(fleet.problems());
            return;
        }
        for (Item item : items) {
            // These problems are kept apart from the Fleet's own, where an error would freeze every host.
            DocumentProblems problems = file.newProblems();
            String subject = "the include " + Spelling.quote(item.name());
            String path = around.resolve(file.path, item.name());
            if (path != null && !OutsideFiles.outside(path)) {
                problems.warn(
                        item.place(),
                        subject
                                + " is in the fleet's own folder, which is read anyway; remove it, or lead out with ../");
                continue;
            }
            try {
                bring(path);
            } catch (InvalidValue e) {
                problems.error(item.place(), subject + " " + e.why);
                failed(problems);
            }
        }
    }

    private void bring(@Nullable String path) {
        if (path == null)
            throw new InvalidValue("is outside the repository; give a path inside it, relative to this file");
        if (OutsideFiles.above(path))
            throw new InvalidValue("contains the fleet's own folder; give what is shared a folder of its own");
        RevisionFiles.checkRead(path);
        included.add(path);
        SortedMap<String, SourceFile> found = around.at(path);
        if (found.isEmpty()) {
            RevisionFiles.checkRead(path + "/");
            String fix = path.contains("*") ? "name a folder, since * is no wildcard" : "add it, or correct the name";
            throw new InvalidValue("does not exist or is empty; " + fix);
        }
        for (Map.Entry<String, SourceFile> file : found.entrySet()) {
            if (file.getValue().link() && OutsideFiles.within(path, file.getKey()))
                throw new InvalidValue("leads to a symbolic link, and those are not followed; name what it points to");
        }
        files.putAll(found);
    }

    /** Removes all documents but Profiles from an included file, and reports the others. */
    void keepProfiles(YamlFile file) {
        for (Document document : file.documents) {
            if (document.kind() == Kind.PROFILE) {
                if (document.name() == null) failed(document.problems());
            } else if (document.spec() != null || document.valid()) {
                file.newProblems()
                        .error(
                                document.place(),
                                "this %s is passed over, as an include brings only Profiles and Secrets; move it to its site's folder, or include less"
                                        .formatted(document.kind().word));
            }
        }
        file.documents.removeIf(document -> document.kind() != Kind.PROFILE);
        Problem broken = file.broken();
        if (failure == null && broken != null && !broken.warning()) failure = broken;
    }

    private void bringTemplates(Document profile) {
        for (Field<String> field : List.of(ProfileFields.USER_DATA, ProfileFields.IGNITION)) {
            String name = profile.specOrNone().get(field);
            String path = name == null ? null : around.resolve(profile.place().file(), name);
            if (path == null || !OutsideFiles.outside(path) || OutsideFiles.above(path)) continue;
            if (RevisionFiles.passedOver(path) || covers(path) || !named.add(path)) continue;
            SourceFile file = around.at(path).get(path);
            if (file != null) files.put(path, file);
        }
    }

    private void failed(DocumentProblems problems) {
        if (failure == null) failure = problems.firstError();
    }
}
