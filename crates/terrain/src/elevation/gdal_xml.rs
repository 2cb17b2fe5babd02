//! What GDAL writes as XML: in a tag of a GeoTIFF, or in an `.aux.xml` file beside any raster.

use bevy_math::dvec2;
use roxmltree::{Document, Node};

use super::{
    error::ElevationError,
    prj,
    raster::{GeoTransform, Metadata},
    units,
};

fn number(text: Option<&str>) -> Result<Option<f32>, ElevationError> {
    let fault = |it: &str| ElevationError::new(format!("`{}` is not a number", it.escape_debug()));
    text.map(|it| it.parse::<f32>().map_err(|_| fault(it))).transpose()
}

fn text_of<'a>(node: Option<Node<'a, '_>>) -> Option<&'a str> {
    Some(node?.text()?.trim()).filter(|it| !it.is_empty())
}

fn child<'a, 'b>(node: Node<'a, 'b>, name: &str) -> Option<Node<'a, 'b>> {
    node.children().find(|it| it.has_tag_name(name))
}

pub fn tag(text: &str) -> Result<Metadata, ElevationError> {
    let document = Document::parse(text).map_err(ElevationError::damaged)?;
    let item = |role| text_of(document.descendants().find(|it| it.attribute("role") == Some(role)));
    Ok(Metadata {
        scale: number(item("scale"))?,
        offset: number(item("offset"))?,
        band_unit: item("unittype").map(units::named),
        ..Default::default()
    })
}

pub fn auxiliary(text: &str) -> Result<Metadata, ElevationError> {
    let document = Document::parse(text).map_err(ElevationError::damaged)?;
    let root = document.root_element();
    let of_band = |name| text_of(child(child(root, "PAMRasterBand")?, name));
    Ok(Metadata {
        geo_transform: text_of(child(root, "GeoTransform")).map(geo_transform).transpose()?,
        scale: number(of_band("Scale"))?,
        offset: number(of_band("Offset"))?,
        void: number(of_band("NoDataValue"))?,
        band_unit: of_band("UnitType").map(units::named),
        ..prj::read(text_of(child(root, "SRS")).unwrap_or_default())
    })
}

fn geo_transform(text: &str) -> Result<GeoTransform, ElevationError> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|it| it.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x, across, 0.0, y, 0.0, up]) => {
            let step = dvec2(across, up);
            Ok(GeoTransform { first: dvec2(x, y) + step / 2.0, step })
        }
        Ok([_, _, _, _, _, _]) => Err(ElevationError::turned()),
        _ => Err(ElevationError::damaged("its GeoTransform is not six numbers")),
    }
}
