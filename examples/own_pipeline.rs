//! Adds verification and the twist to another extractor and matcher: MINDTCT and BOZORTH3.

use minutia::extract::Extractor;
use minutia::pipeline::{Pipeline, Verification};
use minutia::synthetic::Finger;
use minutia::twist::TwistOptions;
use minutia::{Angle, Result};
use minutia_nbis::{bozorth3, mindtct};

fn main() -> Result<()> {
    let plain = Pipeline::builder().extractor(mindtct).matcher(bozorth3);
    let helped = plain
        .clone()
        .verification(Verification::DropAndCorrect)
        .twist(TwistOptions::default());

    let finger = Finger::new(7);
    let enrolled = finger.print(1).image;
    let turned = finger.print(2).image.rotated(Angle::from_degrees(35.0))?;
    for (name, stages) in [("plain", plain), ("verified, with the twist", helped)] {
        let pipeline = stages.build()?;
        let (probe, reference) = (pipeline.extract(&turned)?, pipeline.extract(&enrolled)?);
        println!(
            "{name}: {}",
            pipeline.compare(&probe, &reference)?.reports[0]
        );
    }
    Ok(())
}
