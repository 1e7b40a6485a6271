package ingot.fleet;

import ingot.fleet.Schema.ProfileSpec;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The Profiles of a revision, valid or not. */
final class Profiles {
    private record Template(String path, UserData userData) {}

    private final Map<String, Document> declared = new TreeMap<>();
    private final Map<String, Profile> valid = new TreeMap<>();
    private final Map<String, Template> templates = new HashMap<>();

    private final @Nullable Problem whyMissing;

    /** With {@code whyMissing}, an include is to blame for a profile that is not declared, and not the host. */
    Profiles(List<Document> documents, Sources sources, @Nullable Problem whyMissing) {
        this.whyMissing = whyMissing;
        Claims names = new Claims();
        documents.forEach(names::addName);
        names.report("rename or remove one");
        for (Document document : documents) read(document, sources);
    }

    private void read(Document document, Sources sources) {
        Values spec = document.specOrNone();
        boolean ignition = spec.given(IgnitionFile.FIELD);
        if (ignition && spec.given(ProfileSpec.USER_DATA)) {
            document.findings()
                    .error(spec.placeOf(IgnitionFile.FIELD), "an image reads either ignition or userData; remove one");
        }
        Sources.Named file =
                file(spec, ignition ? IgnitionFile.FIELD : ProfileSpec.USER_DATA, sources, document.findings());
        Template template = file == null ? null : compile(file, ignition, document.findings());
        checkRolling(spec, document.findings());
        Needs.check(spec, document.findings());
        String name = document.name();
        if (name == null) return;
        declared.putIfAbsent(name, document);
        if (!document.valid()) return;
        if (template != null) templates.put(name, template);
        Values image = spec.section(ProfileSpec.IMAGE);
        valid.put(
                name,
                new Profile(
                        name,
                        document.place(),
                        new Profile.Image(image.sure(ProfileSpec.URL), image.sure(ProfileSpec.CHECKSUM)),
                        spec.get(ProfileSpec.SSH_KEYS, List.of()),
                        file == null || ignition ? null : file.text(),
                        spec.get(ProfileSpec.ON_CHANGE, Profile.OnChange.HOLD),
                        spec.get(ProfileSpec.MAX_UNAVAILABLE, 1),
                        file != null && ignition ? file.text() : null));
    }

    private static void checkRolling(Values spec, Findings findings) {
        Values image = spec.section(ProfileSpec.IMAGE);
        String checksum = image.get(ProfileSpec.CHECKSUM);
        if (spec.get(ProfileSpec.ON_CHANGE) == Profile.OnChange.ROLLING && checksum != null && checksum.contains("/")) {
            findings.error(
                    image.placeOf(ProfileSpec.CHECKSUM),
                    "onChange: rolling needs the image's digest itself, since a checksum file can change without a commit; write sha256:HEX here");
        }
    }

    private static Sources.@Nullable Named file(Values spec, Field<String> field, Sources sources, Findings findings) {
        String name = spec.get(field);
        if (name == null) return null;
        Place place = spec.placeOf(field);
        try {
            return sources.named(place.file(), name);
        } catch (Refusal e) {
            findings.error(place, "the file in spec." + field.name() + " " + e.why);
            return null;
        }
    }

    private static @Nullable Template compile(Sources.Named file, boolean ignition, Findings findings) {
        try {
            return new Template(file.path(), new UserData(file.text(), ignition));
        } catch (Refusal e) {
            findings.error(new Place(file.path(), e.line), e.why);
            return null;
        }
    }

    Map<String, Profile> valid() {
        return Collections.unmodifiableMap(valid);
    }

    @Nullable
    Profile rolling(@Nullable String name) {
        Profile profile = name == null ? null : valid.get(name);
        return profile != null && profile.onChange() == Profile.OnChange.ROLLING ? profile : null;
    }

    Needs needs(@Nullable String name, Values host) {
        Document document = name == null ? null : declared.get(name);
        return Needs.of(host, document == null ? null : document.spec());
    }

    /** What is wrong with a profile, other than a wrong name. */
    @Nullable
    Problem failure(@Nullable String name) {
        if (name == null) return null;
        Document document = declared.get(name);
        return document == null ? whyMissing : document.findings().firstError();
    }

    void checkDeclared(String name, Place place, Findings findings) {
        if (declared.containsKey(name) || whyMissing != null) return;
        findings.error(place, Spelling.undeclared(Kind.PROFILE, name, declared.keySet()));
    }

    void checkUserData(Host host, Findings findings) {
        Template template = host.profile() == null ? null : templates.get(host.profile());
        if (template == null) return;
        try {
            template.userData().check(host);
        } catch (Refusal e) {
            findings.error(new Place(template.path(), e.line), "for host " + host.name() + ": " + e.why);
        }
    }
}
