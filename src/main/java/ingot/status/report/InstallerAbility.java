package ingot.status.report;

import ingot.status.host.DiskMark;

/**
 * Something that an installer can do beyond writing an image and erasing disks. The installer of 0.1.0 names no
 * abilities.
 */
public enum InstallerAbility {
    /**
     * The installer leaves a {@link DiskMark} on a disk while it writes or erases that disk, and reports the marks it
     * finds.
     */
    MARK,
    /** After a write, the installer can make an old install on another disk unbootable. */
    DISABLE,
    /** The installer can write the image to a RAID1 of two disks. */
    MIRROR,
    /** The installer says which port it uses, and finds one by itself if it is given none. */
    PORT,
    /** The installer can be started to report only, and then reads the BMC's address and refuses every order to write. */
    INSPECT,
    /** The installer can test the processors, the memory and the disks. */
    BURNIN,
    /** The installer can turn into a rescue system. */
    RESCUE
}
