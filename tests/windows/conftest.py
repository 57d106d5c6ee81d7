import pytest


@pytest.fixture
def ignoring_case(tmp_path):
    """Skips unless the disk takes a name in any letter case, as those of Windows and macOS do."""
    (tmp_path / "probe").touch()
    if not (tmp_path / "PROBE").exists():
        pytest.skip("needs a disk that ignores case; run `make test-exfat` or `make test-windows`")
