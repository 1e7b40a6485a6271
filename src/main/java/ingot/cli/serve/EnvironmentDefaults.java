package ingot.cli.serve;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Takes the default of a flag from its environment variable, such as {@code INGOT_DATA_DIR} for {@code --data-dir}. An
 * empty variable counts as unset.
 */
public final class EnvironmentDefaults implements IDefaultValueProvider {
    @Override
    public @Nullable String defaultValue(ArgSpec argument) {
        if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) return null;
        String value = System.getenv(variable(option));
        return value == null || value.isEmpty() ? null : value;
    }

    static String variable(OptionSpec option) {
        return "INGOT_" + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
    }
}
