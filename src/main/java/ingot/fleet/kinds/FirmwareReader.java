package ingot.fleet.kinds;

import ingot.fleet.FirmwareSpec;
import ingot.fleet.Profile;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.UrlFormats;
import ingot.fleet.syntax.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads and checks a Profile's {@code firmware}. */
final class FirmwareReader {
    private static final Field<String> MODEL =
            Field.optional("model", FieldTypes.LINE, "The only model that this is for, as the host's status names it.");
    private static final Field<String> VERSION =
            Field.required("version", FieldTypes.LINE, "The version, as the BMC shows it.");
    private static final Field<String> URL = Field.optional(
            "url",
            new Text<>(UrlFormats::download),
            "The file that ingot FLASHES by Redfish where the version differs.");
    private static final Field<String> CHECKSUM =
            Field.optional("checksum", new Text<>(Formats::checksum), "The file's SHA-256 or SHA-512 digest.");
    private static final Type<List<Values>> ENTRIES = new Type.OneOrList<>(Struct.of(MODEL, VERSION, URL, CHECKSUM));
    private static final Field<List<Values>> BIOS =
            Field.optional("bios", ENTRIES, "The BIOS's firmware, or a list with one entry for each model.");
    private static final Field<List<Values>> BMC =
            Field.optional("bmc", ENTRIES, "The BMC's firmware, or a list with one entry for each model.");
    static final Field<Values> FIELD =
            Field.optional("firmware", Struct.of(BIOS, BMC), "The firmware versions that the hosts should have.");

    private FirmwareReader() {}

    private static List<Values> entries(Values profile, FirmwareSpec.Part part) {
        return profile.section(FIELD).get(part == FirmwareSpec.Part.BIOS ? BIOS : BMC, List.of());
    }

    static void check(Values profile, DocumentProblems problems) {
        for (FirmwareSpec.Part part : FirmwareSpec.Part.values()) {
            String path = "spec.firmware." + Type.Choice.word(part);
            List<Values> entries = entries(profile, part);
            Set<String> models = new HashSet<>();
            for (Values entry : entries) {
                checkFile(entry, path, problems);
                String model = entry.get(MODEL);
                if (entries.size() > 1 && !entry.given(MODEL))
                    problems.error(entry.place(), path + " has several entries, so each needs its model; add it");
                if (model != null && !models.add(model.toLowerCase(Locale.ROOT)))
                    problems.error(
                            entry.placeOf(MODEL),
                            path + " has two entries for the model " + Spelling.quote(model) + "; remove one");
            }
        }
    }

    private static void checkFile(Values entry, String path, DocumentProblems problems) {
        if (entry.given(URL) != entry.given(CHECKSUM))
            problems.error(
                    entry.place(),
                    path + " needs both url and checksum to be flashed; add the missing one, or remove both");
        if (entry.get(CHECKSUM, "").contains("/"))
            problems.error(
                    entry.placeOf(CHECKSUM),
                    path + ".checksum must be the digest itself, since a checksum file can change without a commit;"
                            + " write sha256:HEX here");
    }

    static List<FirmwareSpec> of(Values profile) {
        List<FirmwareSpec> all = new ArrayList<>();
        for (FirmwareSpec.Part part : FirmwareSpec.Part.values()) {
            for (Values entry : entries(profile, part)) {
                String url = entry.get(URL);
                all.add(new FirmwareSpec(
                        part,
                        entry.get(MODEL),
                        entry.require(VERSION),
                        url == null ? null : new Profile.Image(url, entry.require(CHECKSUM))));
            }
        }
        return List.copyOf(all);
    }
}
