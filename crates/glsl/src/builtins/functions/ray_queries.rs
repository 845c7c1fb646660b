//! Ray queries. The `bool` that many take chooses the committed intersection, or else the candidate.

use seedance_grammar::Extension::{self, *};
use seedance_ir::intrinsic::RayQuery::{self, *};

use super::rays::*;
use super::vocabulary::*;

const fn query(result: Slot, params: &'static [Slot], query: RayQuery) -> Overload {
    of_ray(EXT_ray_query, result, params, query.op())
}

const fn of_intersection(extension: Extension, result: Slot, query: RayQuery) -> Overload {
    of_ray(extension, result, &[QUERY, BOOL], query.op())
}

functions! {
    /// Starts a query anew, for `(query, scene, flags, mask, origin, tMin, direction, tMax)`.
    "rayQueryInitializeEXT": query(VOID, &[QUERY, SCENE, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT], Initialize);
    /// Goes on to the next candidate, and returns whether there is one.
    "rayQueryProceedEXT": query(BOOL, &[QUERY], Proceed);
    /// Looks for no more candidates.
    "rayQueryTerminateEXT": query(VOID, &[QUERY], Terminate);
    /// Commits a hit in the candidate box, that far along the ray.
    "rayQueryGenerateIntersectionEXT": query(VOID, &[QUERY, FLOAT], Generate);
    /// Commits the candidate triangle.
    "rayQueryConfirmIntersectionEXT": query(VOID, &[QUERY], Confirm);

    /// How far along the ray hits start to count.
    "rayQueryGetRayTMinEXT": query(FLOAT, &[QUERY], Nearest);
    /// The ray's flags.
    "rayQueryGetRayFlagsEXT": query(UINT, &[QUERY], Flags);
    /// The ray's origin.
    "rayQueryGetWorldRayOriginEXT": query(VEC3, &[QUERY], WorldOrigin);
    /// The ray's direction.
    "rayQueryGetWorldRayDirectionEXT": query(VEC3, &[QUERY], WorldDirection);
    /// Whether the candidate box is opaque.
    "rayQueryGetIntersectionCandidateAABBOpaqueEXT": query(BOOL, &[QUERY], IsOpaqueBox);

    /// What kind of intersection there is, as a `gl_RayQuery…` constant.
    "rayQueryGetIntersectionTypeEXT": of_intersection(EXT_ray_query, UINT, Kind);
    /// How far along the ray the intersection is.
    "rayQueryGetIntersectionTEXT": of_intersection(EXT_ray_query, FLOAT, Distance);
    /// The number that the host gave the instance.
    "rayQueryGetIntersectionInstanceCustomIndexEXT": of_intersection(EXT_ray_query, INT, CustomIndex);
    /// The instance's place in the acceleration structure.
    "rayQueryGetIntersectionInstanceIdEXT": of_intersection(EXT_ray_query, INT, Instance);
    /// The instance's offset in the shader binding table.
    "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT": of_intersection(EXT_ray_query, UINT, RecordOffset);
    /// The geometry's place in its instance.
    "rayQueryGetIntersectionGeometryIndexEXT": of_intersection(EXT_ray_query, INT, Geometry);
    /// The triangle's or box's place in its geometry.
    "rayQueryGetIntersectionPrimitiveIndexEXT": of_intersection(EXT_ray_query, INT, Primitive);
    /// The weights of the triangle's second and third vertices.
    "rayQueryGetIntersectionBarycentricsEXT": of_intersection(EXT_ray_query, VEC2, Barycentrics);
    /// Whether the ray hit the front of the triangle.
    "rayQueryGetIntersectionFrontFaceEXT": of_intersection(EXT_ray_query, BOOL, FrontFace);
    /// The ray's origin in the instance's space.
    "rayQueryGetIntersectionObjectRayOriginEXT": of_intersection(EXT_ray_query, VEC3, ObjectOrigin);
    /// The ray's direction in the instance's space.
    "rayQueryGetIntersectionObjectRayDirectionEXT": of_intersection(EXT_ray_query, VEC3, ObjectDirection);
    /// The instance's transform.
    "rayQueryGetIntersectionObjectToWorldEXT": of_intersection(EXT_ray_query, TRANSFORM, ObjectToWorld);
    /// The inverse of the instance's transform.
    "rayQueryGetIntersectionWorldToObjectEXT": of_intersection(EXT_ray_query, TRANSFORM, WorldToObject);
    /// Writes the triangle's vertices, in the instance's space.
    "rayQueryGetIntersectionTriangleVertexPositionsEXT":
        of_ray(EXT_ray_tracing_position_fetch, VOID, &[QUERY, BOOL, CORNERS], Corners.op());
    /// The number that the host gave the cluster, or `gl_ClusterIDNoneNV`.
    "rayQueryGetIntersectionClusterIdNV": of_intersection(NV_cluster_acceleration_structure, INT, Cluster);

    /// Whether the primitive is a sphere.
    "rayQueryIsSphereHitNV": of_intersection(NV_linear_swept_spheres, BOOL, IsSphere);
    /// The sphere's centre.
    "rayQueryGetIntersectionSpherePositionNV": of_intersection(NV_linear_swept_spheres, VEC3, SphereCenter);
    /// The sphere's radius.
    "rayQueryGetIntersectionSphereRadiusNV": of_intersection(NV_linear_swept_spheres, FLOAT, SphereRadius);
    /// Whether the primitive is a swept sphere.
    "rayQueryIsLSSHitNV": of_intersection(NV_linear_swept_spheres, BOOL, IsSweptSphere);
    /// Writes the centres of the swept sphere's two ends.
    "rayQueryGetIntersectionLSSPositionsNV": of_ray(NV_linear_swept_spheres, VOID, &[QUERY, BOOL, ENDS], SweptEnds.op());
    /// Writes the radii of the swept sphere's two ends.
    "rayQueryGetIntersectionLSSRadiiNV": of_ray(NV_linear_swept_spheres, VOID, &[QUERY, BOOL, RADII], SweptRadii.op());
    /// Where between the swept sphere's ends the hit is, from 0 to 1.
    "rayQueryGetIntersectionLSSHitValueNV": of_intersection(NV_linear_swept_spheres, FLOAT, SweptFraction);
}
