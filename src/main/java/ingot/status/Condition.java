package ingot.status;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A problem of a host or a cluster that does not change its phase. A condition is listed only while the problem lasts,
 * so its status is always False.
 */
public record Condition(String type, Reason reason, String message, String remedy) {
    public static final String BMC_REACHABLE = "BmcReachable";
    public static final String HEALTHY = "Healthy";
    public static final String BIOS_CURRENT = "BiosCurrent";
    public static final String FIRMWARE_CURRENT = "FirmwareCurrent";
    public static final String PASSWORD_CURRENT = "PasswordCurrent";
    public static final String UP_TO_DATE = "UpToDate";
    public static final String RECORD_VERIFIED = "RecordVerified";
    public static final String SOLE_CALLER = "SoleCaller";
    public static final String SOLE_INSTALL = "SoleInstall";
    public static final String MIRROR_WHOLE = "MirrorWhole";
    public static final String VERSION_CURRENT = "VersionCurrent";
    public static final String CONFIG_CURRENT = "ConfigCurrent";
    public static final String NODE_READY = "NodeReady";
    public static final String CERTIFICATES_CURRENT = "CertificatesCurrent";

    public Condition {
        requireNonNull(type);
        requireNonNull(reason);
    }

    /** Returns the list with the condition of that type replaced, or removed if {@code condition} is null. */
    public static List<Condition> replace(List<Condition> conditions, String type, @Nullable Condition condition) {
        if (condition == null && conditions.isEmpty()) return conditions;
        return Stream.concat(conditions.stream().filter(c -> !c.type().equals(type)), Stream.ofNullable(condition))
                .sorted(Comparator.comparing(Condition::type))
                .toList();
    }

    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public String status() {
        return "False";
    }
}
