package ingot.fleet.kinds;

import static java.util.Objects.requireNonNull;

import ingot.fleet.HardwareSpec;
import ingot.fleet.Host;
import ingot.fleet.Problem;
import ingot.fleet.Profile;
import ingot.fleet.SourceLocation;
import ingot.fleet.TemplateValues;
import ingot.fleet.read.Document;
import ingot.fleet.read.Kind;
import ingot.fleet.source.RevisionFiles;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Values;
import ingot.fleet.template.FirstBootTemplate;
import ingot.fleet.template.IgnitionTemplate;
import ingot.fleet.template.UserData;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks the Profiles of a revision, and answers the hosts' questions about them, valid or not. */
public final class ProfileReader {
    private record Template(String path, FirstBootTemplate checks) {}

    private final Map<String, Document> declared = new TreeMap<>();
    private final Map<String, Profile> valid = new TreeMap<>();
    private final Map<String, Template> templates = new HashMap<>();

    private final @Nullable Problem includeFailure;

    /**
     * Reads the profiles.
     *
     * @param includeFailure an error in the Fleet's includes, or null. If there is one, it is blamed for any profile
     *     that is not declared, in place of the host that names the profile
     */
    public ProfileReader(List<Document> documents, RevisionFiles sources, @Nullable Problem includeFailure) {
        this.includeFailure = includeFailure;
        UniqueValues names = new UniqueValues();
        documents.forEach(names::addName);
        names.report("rename or remove one");
        for (Document document : documents) read(document, sources);
    }

    private void read(Document document, RevisionFiles sources) {
        Values spec = document.specOrNone();
        boolean ignition = spec.given(ProfileFields.IGNITION);
        if (ignition && spec.given(ProfileFields.USER_DATA)) {
            document.problems()
                    .error(
                            spec.placeOf(ProfileFields.IGNITION),
                            "an image reads either ignition or userData; remove one");
        }
        RevisionFiles.Named file =
                file(spec, ignition ? ProfileFields.IGNITION : ProfileFields.USER_DATA, sources, document.problems());
        Template template = file == null ? null : compile(file, ignition, document.problems());
        checkRolling(spec, document.problems());
        ImageNames.check(spec.section(ProfileFields.IMAGE), document.problems());
        HardwareSpecReader.check(spec, document.problems());
        FirmwareReader.check(spec, document.problems());
        InstallerArgs.check(spec, document.problems());
        String name = document.name();
        if (name == null) return;
        declared.putIfAbsent(name, document);
        if (!document.valid()) return;
        if (template != null) templates.put(name, template);
        Values image = spec.section(ProfileFields.IMAGE);
        valid.put(
                name,
                new Profile(
                        name,
                        document.place(),
                        new Profile.Image(image.require(ProfileFields.URL), image.require(ProfileFields.CHECKSUM)),
                        spec.get(ProfileFields.SSH_KEYS, List.of()),
                        file == null || ignition ? null : file.text(),
                        spec.get(ProfileFields.ON_CHANGE, Profile.OnChange.HOLD),
                        spec.get(ProfileFields.MAX_UNAVAILABLE, 1),
                        file != null && ignition ? file.text() : null,
                        spec.section(TemplateVars.FIELD).all(String.class)));
    }

    private static void checkRolling(Values spec, DocumentProblems problems) {
        Values image = spec.section(ProfileFields.IMAGE);
        String checksum = image.get(ProfileFields.CHECKSUM);
        if (spec.get(ProfileFields.ON_CHANGE) == Profile.OnChange.ROLLING
                && checksum != null
                && checksum.contains("/")) {
            problems.error(
                    image.placeOf(ProfileFields.CHECKSUM),
                    "onChange: rolling needs the image's digest itself, since a checksum file can change without a commit; write sha256:HEX here");
        }
    }

    private static RevisionFiles.@Nullable Named file(
            Values spec, Field<String> field, RevisionFiles sources, DocumentProblems problems) {
        String name = spec.get(field);
        if (name == null) return null;
        SourceLocation place = spec.placeOf(field);
        try {
            return sources.named(place.file(), name);
        } catch (InvalidValue e) {
            problems.error(place, "the file in spec." + field.name() + " " + e.why);
            return null;
        }
    }

    private static @Nullable Template compile(RevisionFiles.Named file, boolean ignition, DocumentProblems problems) {
        try {
            return new Template(file.path(), ignition ? new IgnitionTemplate(file.text()) : new UserData(file.text()));
        } catch (InvalidValue e) {
            problems.error(new SourceLocation(file.path(), e.line), e.why);
            return null;
        }
    }

    public Map<String, Profile> valid() {
        return Collections.unmodifiableMap(valid);
    }

    @Nullable
    Profile rolling(@Nullable String name) {
        Profile profile = name == null ? null : valid.get(name);
        return profile != null && profile.onChange() == Profile.OnChange.ROLLING ? profile : null;
    }

    HardwareSpec hardware(@Nullable String name, Values host) {
        Document document = name == null ? null : declared.get(name);
        return HardwareSpecReader.of(host, document == null ? null : document.spec());
    }

    List<String> installerArgs(@Nullable String name, Values host) {
        Document document = name == null ? null : declared.get(name);
        return InstallerArgs.of(host, document == null ? null : document.spec());
    }

    /**
     * Returns the error that freezes the hosts of that profile, or null if there is none. A wrong name is the host's
     * own error, which {@link #checkDeclared} reports.
     */
    @Nullable
    Problem failure(@Nullable String name) {
        if (name == null) return null;
        Document document = declared.get(name);
        return document == null ? includeFailure : document.problems().firstError();
    }

    void checkDeclared(String name, SourceLocation place, DocumentProblems problems) {
        if (declared.containsKey(name) || includeFailure != null) return;
        problems.error(place, Spelling.undeclared(Kind.PROFILE.word, name, declared.keySet()));
    }

    /** Checks the profile's template for one host, and returns what it reads. */
    TemplateValues checkTemplate(Host host, Values spec, DocumentProblems problems) {
        Template template = host.profile() == null ? null : templates.get(host.profile());
        if (template == null) return TemplateValues.NONE;
        Values profile = requireNonNull(declared.get(host.profile())).specOrNone();
        try {
            return template.checks().check(host, TemplateVars.byTag(spec, profile));
        } catch (InvalidValue e) {
            problems.error(new SourceLocation(template.path(), e.line), "for the host '" + host.name() + "': " + e.why);
            return TemplateValues.NONE;
        }
    }
}
