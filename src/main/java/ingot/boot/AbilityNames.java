package ingot.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import ingot.fleet.Architecture;
import ingot.status.report.InstallerAbility;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads the names of an installer's abilities, which appear in its report and in a file beside the boot files. */
public final class AbilityNames {
    public static final String FILE_NAME = "abilities";

    private static final int MAX_BYTES = 4096;
    private static final Set<String> NEED_TOOLKIT =
            Set.of(word(InstallerAbility.BURNIN), word(InstallerAbility.RESCUE));

    private AbilityNames() {}

    public static String word(InstallerAbility ability) {
        return ability.name().toLowerCase(Locale.ROOT);
    }

    /**
     * Returns the abilities with these names. Unknown names are ignored, since the installer may be newer than the
     * daemon.
     */
    public static Set<InstallerAbility> named(List<String> words) {
        Set<InstallerAbility> abilities = EnumSet.allOf(InstallerAbility.class);
        abilities.removeIf(ability -> !words.contains(word(ability)));
        return Collections.unmodifiableSet(abilities);
    }

    /**
     * Returns the abilities that the boot files list, or none if the list is missing or unreadable. The boot files of
     * 0.1.0 have no list. An ability that needs the toolkit counts only if that file is there.
     */
    public static Set<InstallerAbility> in(Path bootFiles) {
        try (InputStream file = Files.newInputStream(bootFiles.resolve(FILE_NAME))) {
            boolean toolkit = BootCatalog.toolkit(Architecture.X86_64).isIn(bootFiles);
            return named(new String(file.readNBytes(MAX_BYTES), ISO_8859_1)
                    .lines()
                    .filter(word -> toolkit || !NEED_TOOLKIT.contains(word))
                    .toList());
        } catch (IOException e) {
            return Set.of();
        }
    }
}
