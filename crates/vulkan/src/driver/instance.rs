//! The loader, the instance, and the validation layer's messages.
//!
//! The layer calls back on the thread that made the faulty call, so messages are kept by thread, and jobs that run in
//! parallel get only their own. Those from outside any job wait to be taken.

use std::collections::HashMap;
use std::ffi::{CStr, c_void};
use std::ptr;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use ash::{ext, vk};

use super::context::lock;
use crate::DeviceBuilder;
use crate::error::{Error, Result, failed};

const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

#[derive(Default)]
struct Log {
    /// The errors so far of each thread that is inside [`Instance::validated`].
    of_jobs: HashMap<ThreadId, Vec<String>>,
    others: Vec<String>,
}

type Messages = Mutex<Log>;

pub(crate) struct Instance {
    pub(super) raw: ash::Instance,
    /// The version of Vulkan that the validation layer knows, if it is on.
    pub(super) layer_version: Option<u32>,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    messages: Arc<Messages>,
    /// Keeps the loader's library open. An application's instance has none here.
    entry: Option<ash::Entry>,
}

impl Instance {
    pub(super) fn new(&DeviceBuilder { validation, strict, .. }: &DeviceBuilder) -> Result<Self> {
        // SAFETY: the system's Vulkan loader is sound to open, and `entry` outlives all that is made from it.
        let entry = unsafe { ash::Entry::load() }.map_err(|error| Error::NoLoader(error.to_string()))?;
        let layer_version = validation.then(|| layer_version(&entry)).transpose()?;
        let raw = create_instance(&entry, validation, strict)?;
        let calls = ext::debug_utils::Instance::new(&entry, &raw);
        let mut instance = Self { raw, layer_version, messenger: None, messages: Arc::default(), entry: Some(entry) };
        instance.messenger = validation.then(|| instance.listen(&calls, strict)).transpose()?.map(|raw| (calls, raw));
        Ok(instance)
    }

    pub(super) fn adopt(raw: &ash::Instance) -> Self {
        Self { raw: raw.clone(), layer_version: None, messenger: None, messages: Arc::default(), entry: None }
    }

    /// Whether it and its device were created here.
    pub(super) fn is_own(&self) -> bool {
        self.entry.is_some()
    }

    fn listen(&self, calls: &ext::debug_utils::Instance, strict: bool) -> Result<vk::DebugUtilsMessengerEXT> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(if strict { Severity::ERROR | Severity::WARNING } else { Severity::ERROR })
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(on_error))
            .user_data(Arc::as_ptr(&self.messages).cast_mut().cast());
        // SAFETY: the extension is enabled, and `drop` destroys the messenger before `messages` goes.
        unsafe { calls.create_debug_utils_messenger(&info, None) }.map_err(failed("vkCreateDebugUtilsMessengerEXT"))
    }

    /// Those from outside any job.
    pub(crate) fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.messages).others)
    }

    /// Runs `calls`; the layer's errors about them take the place of the result. It does not nest.
    pub(crate) fn validated<T>(&self, calls: impl FnOnce() -> Result<T>) -> Result<T> {
        let thread = thread::current().id();
        lock(&self.messages).of_jobs.insert(thread, Vec::new());
        let result = calls();
        let verdict = self.verdict();
        lock(&self.messages).of_jobs.remove(&thread);
        verdict.and(result)
    }

    /// Fails if the layer has objected since this thread entered [`Self::validated`].
    pub(super) fn verdict(&self) -> Result<()> {
        match lock(&self.messages).of_jobs.get(&thread::current().id()) {
            Some(errors) if !errors.is_empty() => Err(Error::Validation(errors.clone())),
            _ => Ok(()),
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: a `Context` destroys its device first, or else never lets go of the instance.
        unsafe {
            if let Some((calls, messenger)) = &self.messenger {
                calls.destroy_debug_utils_messenger(*messenger, None);
            }
            if self.is_own() {
                self.raw.destroy_instance(None);
            }
        }
    }
}

fn create_instance(entry: &ash::Entry, validation: bool, strict: bool) -> Result<ash::Instance> {
    // With its cache on disk, what the layer says of a module would depend on earlier processes.
    let disabled = [vk::ValidationFeatureDisableEXT::SHADER_VALIDATION_CACHE];
    let mut features = vk::ValidationFeaturesEXT::default().disabled_validation_features(&disabled);
    if strict {
        features = features.enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
    }
    let setting = |name, value: &'static vk::Bool32| vk::LayerSettingEXT {
        value_count: 1,
        p_values: ptr::from_ref(value).cast(),
        ..vk::LayerSettingEXT::default().layer_name(LAYER).setting_name(name).ty(vk::LayerSettingTypeEXT::BOOL32)
    };
    // By default the layers that take settings fall silent, and let the call through, after ten errors of one kind.
    // They also leave what shaders access out of their synchronisation checks.
    let all = [setting(c"enable_message_limit", &vk::FALSE), setting(c"syncval_shader_accesses_heuristic", &vk::TRUE)];
    let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(if strict { &all } else { &all[..1] });

    let application = vk::ApplicationInfo::default().engine_name(c"Seedance").api_version(vk::API_VERSION_1_3);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    let (mut layers, mut extensions) = (Vec::new(), Vec::new());
    if validation {
        layers.push(LAYER.as_ptr());
        extensions.extend([ext::debug_utils::NAME.as_ptr(), ext::validation_features::NAME.as_ptr()]);
        info = info.push_next(&mut features);
        if layer_takes_settings(entry) {
            extensions.push(ext::layer_settings::NAME.as_ptr());
            info = info.push_next(&mut settings);
        }
    }
    let info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
    // SAFETY: `info` borrows all that it points to, but for the settings' values, which are static.
    unsafe { entry.create_instance(&info, None) }.map_err(|result| match result {
        vk::Result::ERROR_INCOMPATIBLE_DRIVER => Error::NoDevice,
        vk::Result::ERROR_LAYER_NOT_PRESENT => Error::NoValidationLayer,
        _ => failed("vkCreateInstance")(result),
    })
}

fn layer_takes_settings(entry: &ash::Entry) -> bool {
    // SAFETY: the call has no requirements.
    let offered = unsafe { entry.enumerate_instance_extension_properties(Some(LAYER)) };
    offered.is_ok_and(|offered| offers(&offered, ext::layer_settings::NAME))
}

pub(super) fn offers(extensions: &[vk::ExtensionProperties], name: &CStr) -> bool {
    extensions.iter().any(|extension| extension.extension_name_as_c_str().is_ok_and(|offer| offer == name))
}

fn layer_version(entry: &ash::Entry) -> Result<u32> {
    // SAFETY: the call has no requirements.
    let layers = unsafe { entry.enumerate_instance_layer_properties() };
    let layers = layers.map_err(failed("vkEnumerateInstanceLayerProperties"))?;
    let layer = layers.iter().find(|layer| layer.layer_name_as_c_str().is_ok_and(|name| name == LAYER));
    layer.map(|layer| layer.spec_version).ok_or(Error::NoValidationLayer)
}

unsafe extern "system" fn on_error(
    severity: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: `data` is valid during the callback, and `messages` is the pointer that `listen` gave.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let text = text.unwrap_or_default().to_string_lossy().into_owned();
    let mut messages = lock(messages);
    match messages.of_jobs.get_mut(&thread::current().id()) {
        Some(errors) => errors.push(text),
        None => {
            // It may be one of the layer's own threads: better to blame every running job than none.
            messages.of_jobs.values_mut().for_each(|errors| errors.push(text.clone()));
            messages.others.push(text);
        }
    }
    // Makes the layer drop a faulty call, which could crash the driver.
    (severity == vk::DebugUtilsMessageSeverityFlagsEXT::ERROR).into()
}
