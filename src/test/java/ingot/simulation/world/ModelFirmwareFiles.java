package ingot.simulation.world;

import ingot.bmc.FirmwareFile;
import ingot.boot.FirmwareFiles;
import ingot.fleet.Profile;
import ingot.status.report.ImageState;
import java.nio.file.Path;
import java.util.Collection;

/** A cache in which every firmware file is verified at once, except those whose URL says that they are missing. */
public final class ModelFirmwareFiles implements FirmwareFiles {
    @Override
    public ImageState state(Profile.Image file) {
        return find(file) == null
                ? new ImageState.Broken(ImageState.Flaw.MISSING, "The server has no such file.")
                : new ImageState.Verified(file.checksum());
    }

    @Override
    public FirmwareFile find(Profile.Image file) {
        String name = file.url().substring(file.url().lastIndexOf('/') + 1);
        return name.contains("missing") ? null : new FirmwareFile(Path.of(name), name, null);
    }

    @Override
    public void inUse(Collection<Profile.Image> files) {}
}
